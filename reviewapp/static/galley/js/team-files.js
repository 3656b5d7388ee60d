// The files of a chosen folder that the checks read: Vale's styles, and dictionaries.
// Other YAML files stay on the user's machine, since they may hold secrets.

const INI = /(^|\/)[._]?vale\.ini$/;
const STYLE = /\.(yml|ini|tengo|dic|aff|dict)$/;
const DICTIONARY = /(^|\/)dictionaries\/[a-z]{2,3}([_-]\w+)*\.(aff|dic)$/;
const WORD_LISTS = /^(?:ignore|aff|dic|dicpath|dictionaries):(.*(?:\r?\n[ \t#-].*)*)/gm;

/** @param {[string, File][]} pairs */
export async function teamFiles(pairs) {
  const files = pairs.filter(([, file]) => file);
  const found = files.map(([path]) => path).filter((path) => DICTIONARY.test(path));
  for (const [ini, file] of files.filter(([path]) => INI.test(path))) {
    const text = await file.text();
    const written = /^\s*StylesPath\s*[=:]\s*["']?(.*?)["']?\s*(\s[#;].*)?$/m.exec(text)?.[1];
    if (!written) continue;
    const [own, styles] = [join(ini, ".."), join(ini, `../${written}`)];
    // If the styles lie in the project's own folder, only those that are mentioned are taken.
    const names = `/${ini}`.startsWith(`${styles}/`) ? ["config", ...text.match(/[\w-]+/g)] : ["."];
    const folders = names.map((name) => `${join(styles, name)}/`);
    for (const [path, style] of files.filter(([path]) => STYLE.test(path))) {
      if (!folders.some((folder) => `/${path}`.startsWith(folder))) continue;
      const lists = path.endsWith(".yml") ? wordLists(await style.text()) : [];
      found.push(path, ...lists.flatMap((name) => [own, styles].map((top) => join(top, name).slice(1))));
    }
  }
  return new Set(found);
}

/** The word lists and dictionaries that a spelling rule may mean. @param {string} rule */
function wordLists(rule) {
  if (!/^extends:\W*spelling\b/m.test(rule)) return [];
  const values = [...rule.matchAll(WORD_LISTS)].map((found) => found[1].replace(/#.*/g, "")).join("\n");
  const names = (values.match(/[\w.][\w./-]*/g) ?? []).slice(0, 50);
  const stems = names.flatMap((folder) => names.map((name) => `${folder}/${name}`));
  return [...names, ...stems.flatMap((stem) => [`${stem}.aff`, `${stem}.dic`])];
}

/** Follow a relative path. The result starts with a slash, or is empty for the top.
 * @param {string} start @param {string} relative */
function join(start, relative) {
  const parts = [];
  for (const part of `${start}/${relative}`.split(/[\\/]/)) {
    if (part === "..") parts.pop();
    else if (part && part !== ".") parts.push(`/${part}`);
  }
  return parts.join("");
}
