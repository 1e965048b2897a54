// Uploads a table, builds a model from it, and takes one case to a decision.
import { readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import createClient from "openapi-fetch";
import type { paths } from "./asknext.js";

const api = createClient<paths>({
  baseUrl: process.env.ASKNEXT_URL,
  headers: { Authorization: `Bearer ${process.env.ASKNEXT_KEY}` },
});

function ok<T>(reply: { data?: T; error?: { detail: string } }): T {
  if (reply.data === undefined) throw new Error(reply.error?.detail);
  return reply.data;
}

const dataset = ok(
  await api.POST("/v1/datasets", {
    body: readFileSync(process.argv[2], "utf8"),
    bodySerializer: (body) => body,
    headers: { "Content-Type": "application/octet-stream" },
  }),
);

const model = { path: { model: "from-typescript" } };
let build = ok(
  await api.POST("/v1/models/{model}/builds", {
    params: model,
    body: {
      dataset: dataset.id,
      method: { name: "exact", folds: 0 },
      problem: {
        target: "diagnosis",
        loss: { default: 100 },
        features: [
          { name: "glucose", cost: 2 },
          { name: "scan", cost: 500 },
        ],
      },
    },
  }),
);
while (build.status === "queued" || build.status === "running") {
  await setTimeout(50);
  build = ok(await api.GET("/v1/builds/{build}", { params: { path: { build: build.id } } }));
}
if (build.version == null) throw new Error(build.error?.detail ?? build.status);

const patient: Record<string, number | string> = { glucose: 150, scan: "dark" };
const answers: typeof patient = {};
for (;;) {
  const body = { version: build.version, answers };
  const step = ok(await api.POST("/v1/models/{model}/classify", { params: model, body }));
  if (step.ask === null) {
    console.log(JSON.stringify({ answers, decision: step.decision }));
    break;
  }
  answers[step.ask.feature] = patient[step.ask.feature];
}
