// Signs in, and then shows the page that the address names.

import { fromData, fromDefinition, fromVersion } from "./building/pages.js";
import { buildPage, comparisonPage } from "./building/progress.js";
import { interviewPage } from "./interview/page.js";
import { show, showRoute } from "./common/router.js";
import { borrow, keep, session } from "./common/session.js";
import { casesPage } from "./pages/cases.js";
import { comparePage } from "./pages/compare.js";
import { historyPage, modelPage } from "./pages/model.js";
import { modelsPage } from "./pages/models.js";
import { resume, signInPage, signOut } from "./pages/sign-in.js";
import { problemPage, reportPage, treePage } from "./version/pages.js";

const VERSION = "/models/:model/versions/:version";
const ROUTES = {
  "/": modelsPage,
  "/new": fromData,
  "/new/definition": fromDefinition,
  "/builds/:build": buildPage,
  "/comparisons/:comparison": comparisonPage,
  "/models/:model": modelPage,
  "/models/:model/history": historyPage,
  "/models/:model/cases": casesPage,
  "/models/:model/compare/:before/:after": comparePage,
  [VERSION]: reportPage,
  [`${VERSION}/tree`]: treePage,
  [`${VERSION}/problem`]: problemPage,
  [`${VERSION}/rebuild`]: fromVersion,
  [`${VERSION}/interview`]: interviewPage,
};

function render(trouble) {
  document.getElementById("account").hidden = !session.role;
  if (session.role) showRoute(ROUTES);
  else show(() => signInPage(render, trouble));
}

const arrive = async () => render(await resume());

addEventListener("hashchange", arrive);
addEventListener("keylent", arrive);
addEventListener("keyrefused", () => {
  keep(null);
  if (!session.role) return;
  session.role = null;
  render(new Error("Your sign-in has ended. Sign in again to go on."));
});
document.getElementById("sign-out").addEventListener("click", signOut);
await arrive();
if (!session.key) borrow();
