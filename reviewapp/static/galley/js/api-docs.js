// Swagger UI, on the API's own schema.

const root = document.querySelector("#api-docs");
const dark = matchMedia("(prefers-color-scheme: dark)");
const followScheme = () => document.documentElement.classList.toggle("dark-mode", dark.matches);

/** The stock layout brings a second `main`, a choice of one server, and links inside buttons. */
function withinGalley({ React: { createElement: element } }) {
  function Layout({ getComponent, specSelectors }) {
    const part = (name) => element(getComponent(name, true));
    if (!specSelectors.specStr()) return part("errors");
    return element(
      "div",
      { className: "swagger-ui" },
      part("SvgAssets"),
      part("InfoContainer"),
      part("AuthorizeBtnContainer"),
      element("h2", { className: "unseen" }, "Calls"),
      part("operations"),
      part("Webhooks"),
    );
  }
  return { components: { Layout, DeepLink: ({ text }) => element("span", null, text) } };
}

followScheme();
dark.addEventListener("change", followScheme);

globalThis.SwaggerUIBundle({
  domNode: root,
  url: root.dataset.schema,
  plugins: [withinGalley],
  layout: "Layout",
  deepLinking: true,
  defaultModelExpandDepth: 2,
  syntaxHighlight: false, // its colours are too faint
});
