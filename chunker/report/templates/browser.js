
// The chunk browser. Users' text reaches the page only through textContent.
(() => {
  const data = document.getElementById("documents");
  if (!data) return;
  const documents = JSON.parse(data.textContent);
  const [root, picker, outline, list, rest, previous, next] = [
    "browser", "document", "outline", "chunks", "rest", "previous", "next",
  ].map((id) => document.getElementById(id));

  function part(className, label, text) {
    const node = element("div", className);
    if (label) node.append(element("span", "tag", label));
    node.append(element("pre", "", text.replace(/\n$/, "")));
    return node;
  }

  function card([kind, tokens, cut, lines, headingLine, repeated, text], index) {
    const about = element("div", "about");
    about.append(element("b", "", `#${index} ${kind}`));
    about.append(element("span", "tokens", `${tokens.toLocaleString("en")} tokens`));
    about.append(element("span", "", lines));
    const body = element("div", "body");
    if (headingLine) body.append(part("added", "added heading line", headingLine));
    if (repeated) body.append(part("repeated", "repeated", repeated));
    if (text) body.append(part("source", "", text));
    const item = element("li", kind);
    item.append(element("p", "cut", cut), about, body);
    return item;
  }

  function bar([kind, tokens], index) {
    const height = `${Math.min(100, (60 * tokens) / root.dataset.mean)}%`;
    const node = element("i", kind, "", { height });
    node.title = `#${index} ${kind}, ${tokens} tokens`;
    node.addEventListener("click", () => list.children[index].scrollIntoView());
    return node;
  }

  function show(index) {
    const { chunks, total } = documents[index];
    picker.selectedIndex = index;
    previous.disabled = index === 0;
    next.disabled = index === documents.length - 1;
    outline.replaceChildren(...chunks.slice(0, 150).map(bar));
    list.replaceChildren(...chunks.map(card));
    rest.textContent = chunks.length < total ? `The first ${chunks.length} of ${total} chunks.` : "";
    if (root.getBoundingClientRect().top < 0) root.scrollIntoView();
  }

  for (const { source, total } of documents) {
    picker.append(new Option(`${source || "document"} (${total})`));
  }
  picker.addEventListener("change", () => show(picker.selectedIndex));
  previous.addEventListener("click", () => show(picker.selectedIndex - 1));
  next.addEventListener("click", () => show(picker.selectedIndex + 1));
  for (const link of document.querySelectorAll("[data-document]")) {
    link.addEventListener("click", () => show(Number(link.dataset.document)));
  }
  show(0);
})();
