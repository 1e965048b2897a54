// Fills in a model's form with fhir-kit-client, and prints what happened as JSON.
import { Client } from "fhir-kit-client";

const [baseUrl, model, patient] = process.argv.slice(2);
const findings = JSON.parse(patient);
const client = new Client({ baseUrl, bearerToken: process.env.ASKNEXT_KEY });
const next = (input) =>
  client.operation({ resourceType: "Questionnaire", name: "$next-question", input });

const { fhirVersion } = await client.capabilityStatement();
const { url } = await client.read({ resourceType: "Questionnaire", id: model });
const resource = {
  resourceType: "QuestionnaireResponse",
  status: "in-progress",
  questionnaire: "#q",
  contained: [{ resourceType: "Questionnaire", id: "q", status: "active", derivedFrom: [url] }],
};
let form = await next({
  resourceType: "Parameters",
  parameter: [{ name: "questionnaire-response", resource }],
});

const asked = [];
while (form.status === "in-progress") {
  const { linkId, answerOption } = form.contained[0].item.at(-1);
  const answer = answerOption.filter((option) => option.valueCoding.code === findings[linkId]);
  asked.push(linkId);
  form = await next({ ...form, item: [...(form.item ?? []), { linkId, answer }] });
}

const refusal = await client
  .read({ resourceType: "Questionnaire", id: "missing" })
  .catch(({ response }) => [response.status, response.data.resourceType]);
const decision = form.item.at(-1).answer[0].valueString;
console.log(JSON.stringify({ fhirVersion, asked, decision, refusal }));
