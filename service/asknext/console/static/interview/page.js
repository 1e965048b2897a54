// An interview: one question at a time, until a decision.

import { get, path, versionPath } from "../common/api.js";
import { announce, fill, focusOn, h, newId } from "../common/dom.js";
import { amount, percent } from "../common/format.js";
import { refresh } from "../common/router.js";
import { mayBuild, session } from "../common/session.js";
import { largestFirst, shareBars } from "../parts/charts.js";
import { button, guarded, singleClick } from "../parts/controls.js";
import { ALL_MODELS, badge, card, heading, notes, notice, trailTo } from "../parts/page.js";
import { answerControls } from "./answer.js";
import { conversation } from "./conversation.js";
import { knownCard } from "./known.js";
import { whyCard } from "./reasons.js";
import { askToSave } from "./save.js";

const STOPPED = {
  not_worth_measuring: "No further test was found to be worth its price.",
  nothing_left: "There is nothing left to measure.",
  unavailable: "It would have asked for more, if every test could be measured.",
  unseen_branch: "No past case had these answers, so treat this with care.",
  rejected: "The answers do not single out one class.",
};

function likelihoods({ probabilities, provisional, status }) {
  const soFar =
    status === "ask" &&
    h(
      "p.hint.ruled",
      "If you had to stop now, weighing what mistakes cost: ",
      h("strong", provisional),
    );
  return card(
    "Probabilities",
    null,
    shareBars("Probabilities", largestFirst(probabilities), 6),
    soFar,
  );
}

function verdict({ decision, reason, probabilities }, problem) {
  const [[likeliest, share]] = largestFirst(probabilities);
  const described = [...problem.classes, ...(problem.extra_decisions ?? [])].find(
    ({ name }) => name === decision,
  );
  const unlikely = `The likeliest is ${likeliest}, at ${percent(share)}. The decision can differ from that, since some mistakes cost more than others.`;
  return [
    h(
      "div",
      h("p.eyebrow", "Suggested decision"),
      h("h2.verdict", h("span.unseen", "Suggested decision: "), decision),
      h("p.lead", described?.description),
    ),
    h(
      "p",
      Object.hasOwn(probabilities, decision) &&
        h("strong", `Probability ${percent(probabilities[decision])}. `),
      STOPPED[reason],
    ),
    probabilities[decision] !== share && notice("info", null, unlikely),
  ];
}

// It opens the page afresh, since another version may have gone live.
const restart = (label, kind) => button(label, singleClick(refresh), kind);

export async function interviewPage(address) {
  const [model, version] = await Promise.all([
    get(path`/models/${address.model}`),
    get(versionPath(address)),
  ]);
  const { problem } = version;
  const features = new Map(problem.features.map((feature) => [feature.name, feature]));
  const talk = conversation(version);
  const [stage, side, faults] = [h("div.stack.sections"), h("div.stack.sections"), h("div")];
  let saved = false;

  const move = guarded(faults, async (entriesThen, place) => {
    (place ?? stage.querySelector(".reply")).append(faults);
    await talk.moveTo(entriesThen());
    saved = false;
    draw();
  });
  const mover = (label, entriesThen) =>
    button(
      label,
      singleClick(() => move(entriesThen)),
    );
  const back = () =>
    talk.entries.length > 0 && !saved && mover("Back", () => talk.entries.slice(0, -1));

  function question({ feature: name, cost: price }) {
    const { entries } = talk;
    const feature = features.get(name);
    const withValue = (value) => [...entries, { feature: name, value, price }];
    const number = entries.filter((entry) => "price" in entry).length + 1;
    const priced = price ? `Price ${amount(price)}` : "No charge";
    return [
      h(
        "div.spread",
        h("p.eyebrow", `Question ${number}`),
        badge(feature.outcome_costs ? `${priced}, or more for some results` : priced, "info"),
      ),
      h("div", h("h2.question", feature.question ?? name), h("p.lead", feature.description)),
      h(
        "div.stack.reply",
        answerControls(feature, (read) => move(() => withValue(read()))),
      ),
      h(
        "div.spread.ruled",
        h("div.actions", back(), mover("Can’t measure this", withValue)),
        entries.length > 0 && restart("Start again", ".plain"),
      ),
    ];
  }

  function conclusion(reply) {
    function onSaved() {
      saved = true;
      draw();
      announce("The case is saved.");
    }
    const save = saved
      ? badge("Saved", "good")
      : button("Save this case", () => askToSave(version, talk.entries, onSaved));
    const again = restart("New interview", ".primary");
    return [
      h("div.stack.reply", verdict(reply, problem)),
      h("div.spread.ruled", h("div.actions", back(), save), again),
    ];
  }

  function draw() {
    const { reply } = talk;
    const details = (reply.warnings ?? []).map(({ detail }) => detail);
    const warnings =
      details.length > 0 && h("div", { role: "alert" }, notes("caution", "Take care", details));
    const thin = h("div", { role: "status" });
    const why = whyCard(talk, Boolean(stage.querySelector(".why [open]")), thin);
    const step = reply.ask ? question(reply.ask) : conclusion(reply);
    fill(stage, h("section.card.stage", warnings, step), thin, why);
    fill(side, likelihoods(reply), knownCard(talk.entries, features, !saved && move));
    const [title, input] = [
      stage.querySelector("h2"),
      stage.querySelector(".answer :is(input, select)"),
    ];
    if (input) input.setAttribute("aria-describedby", (title.id = newId()));
    if (stage.isConnected) focusOn(input ?? title);
  }

  const holdOn = (event) =>
    session.key && talk.reply.ask && talk.entries.length > 0 && event.preventDefault();
  await talk.moveTo([]);
  addEventListener("beforeunload", holdOn, { signal: address.signal });
  draw();
  const isLive = model.aliases.live === version.version;
  const title = [
    "Interview ",
    badge(
      `${model.name}, version ${version.version}${isLive ? "" : ", not live"}`,
      isLive ? "quiet" : "caution",
    ),
  ];
  return [
    heading(title, {
      trail: mayBuild() ? trailTo(model.name) : [ALL_MODELS],
      lead: problem.description,
    }),
    h("div.beside", stage, side),
  ];
}
