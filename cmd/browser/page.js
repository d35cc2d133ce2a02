// The form, and the result. Every verdict and every word of a paper is the Go program's.

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
const control = (id) => /** @type {HTMLInputElement} */ (byId(id));
const viewer = /** @type {HTMLDialogElement} */ (byId("viewer"));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {object} properties
 * @param {(Node | string)[]} children
 */
function make(tag, properties, ...children) {
  const node = document.createElement(tag);
  Object.assign(node, properties);
  node.append(...children);
  return node;
}

/** @type {Record<Field, Item[]>} */
const chosen = { evidence: [], keys: [], previous: [] };
const fields = /** @type {Field[]} */ (Object.keys(chosen));

/** Settles once all that was chosen so far has been listed. */
let adding = Promise.resolve();

/** Aborts whatever runs for the form as it stands. */
let work = new AbortController();

/** The result on screen. @type {(Reply & {form: Form}) | null} */
let result = null;

// ---- The form

/** @returns {Form} */
function readForm() {
  return {
    ...chosen,
    trusted: Array.from(byId("offered").querySelectorAll("input"))
      .filter((box) => box.checked)
      .map((box) => box.value),
    pasted: control("pasted").value,
    hash: control("hash").value,
    from: control("from").value,
    to: control("to").value,
    expect: control("expect").value,
    exclude: control("exclude").value,
    noSignature: control("no-signature").checked,
    noHash: control("no-hash").checked,
  };
}

/** @param {Field} field @param {Item[]} items */
function setItems(field, items) {
  chosen[field] = items;
  if (field === "evidence") showOffers([]); // trust in a key does not pass to another file of its name
  const box = /** @type {HTMLElement} */ (document.querySelector(`[data-field=${field}]`));
  const list = /** @type {HTMLElement} */ (box.querySelector(".chosen"));
  const shown = 200;
  list.replaceChildren(
    ...items.slice(0, shown).map((item) => {
      const isFolder = item.files[0].path !== item.name;
      const size = isFolder ? countText(item.files.length, "file") : sizeText(item.files[0].size);
      const remove = make("button", { type: "button", ariaLabel: `Remove ${item.name}` }, "Remove");
      remove.onclick = () => {
        withdraw();
        setItems(field, items.toSpliced(items.indexOf(item), 1));
        box.querySelector("input")?.focus();
      };
      return make("li", {}, make("code", {}, item.name), make("span", { className: "help" }, size), remove);
    }),
  );
  if (items.length > shown) list.append(make("li", {}, `and ${items.length - shown} more`));
}

/** @param {Field} field @param {File[]} files */
function add(field, files) {
  withdraw();
  adding = adding.then(async () => {
    if (field === "evidence") removeSample();
    setStatus("Listing the files…");
    try {
      const items = await gather(files, Object.values(chosen).flat());
      setItems(field, field === "previous" ? items : [...chosen[field], ...items]);
      setStatus("");
    } catch (error) {
      showProblem(/** @type {Error} */ (error).message);
    }
  });
}

/** @param {Outcome["offers"]} offers */
function showOffers(offers) {
  byId("offers").hidden = offers.length === 0;
  byId("offered").replaceChildren(
    ...offers.map(({ file, keys }) => {
      const words = make("span", {}, "Trust ", make("bdi", {}, file), ...keys.map((key) => make("code", {}, key)));
      return make("label", { className: "tick" }, make("input", { type: "checkbox", value: file }), words);
    }),
  );
}

function clearForm() {
  withdraw();
  adding = adding.then(() => {
    for (const field of fields) setItems(field, []);
  });
}

/** @type {WeakSet<File>} */
const sampleFiles = new WeakSet();

/** @param {Item} item */
const isSample = (item) => sampleFiles.has(item.files[0].file);

function trySample() {
  /** @type {HTMLFormElement} */ (byId("form")).reset();
  for (const field of /** @type {const} */ (["evidence", "keys"])) {
    const files = Object.entries(parts.sample[field]).map(([name, base64]) => new File([decode(base64)], name));
    for (const file of files) sampleFiles.add(file);
    add(field, files);
  }
  check();
}

/** Anyone can sign with the sample's keys, so they must never meet real evidence. */
function removeSample() {
  for (const field of fields) {
    const own = chosen[field].filter((item) => !isSample(item));
    if (own.length < chosen[field].length) setItems(field, own);
  }
}

// ---- The check

/** @param {string} text @param {string} [tone] */
function setStatus(text, tone = "plain") {
  Object.assign(byId("status"), { textContent: text, className: tone });
}

/** @param {boolean} busy */
function setBusy(busy) {
  control("check").disabled = busy;
  byId("cancel").hidden = byId("progress").hidden = !busy;
}

/** Ends any work, and takes its result off the screen, since the form no longer says what it was about. */
function withdraw() {
  work.abort();
  work = new AbortController();
  if (result || control("check").disabled) setStatus("The inputs have changed. Check again.");
  result = null;
  setBusy(false);
  viewer.close();
  byId("result").hidden = byId("problem").hidden = true;
  for (const id of ["paper", "record", "advice", "matches", "reason"]) byId(id).replaceChildren();
}

/** @param {string} reason */
function showProblem(reason) {
  withdraw(); // a check that waits for refused files must not go on without them
  setStatus("");
  byId("reason").textContent = reason;
  byId("problem").hidden = false;
  byId("problem").focus();
}

async function check() {
  withdraw();
  const { signal } = work;
  setBusy(true);
  byId("cancel").focus();
  try {
    await adding;
    signal.throwIfAborted();
    setStatus("Checking…");
    const form = readForm();
    const reply = await runJob({ form }, signal, (n) => setStatus(`Checking: ${countText(n, "record")} so far…`));
    setBusy(false);
    showResult({ ...reply, form });
  } catch (error) {
    if (!signal.aborted) showProblem(/** @type {Error} */ (error).message);
  }
}

function cancel() {
  withdraw();
  setStatus("Cancelled. Nothing was checked.");
  byId("check").focus();
}

// ---- The result

/** @param {Reply & {form: Form}} reply */
function showResult(reply) {
  result = reply;
  const { command, verdict, advice, offers, records } = reply.outcome;
  if (byId("offers").hidden) showOffers(offers);
  byId("advice").replaceChildren(...advice.map((line) => make("li", {}, line)));
  byId("keep").hidden = command !== "history" || verdict === "incomplete";
  byId("made-up").hidden = !chosen.evidence.some(isSample);
  showPage("paper", reply);
  // The paper's own word, which also says if a pass was weakened.
  const [word] = byId("verdict").children;
  if (verdict === "incomplete") setStatus("Could not be checked in full", "warn");
  else setStatus(word.textContent, byId("verdict").classList[1]);
  const known = new Set(records);
  for (const code of byId("paper").querySelectorAll("code")) {
    if (known.has(code.textContent)) code.replaceWith(recordButton(code.textContent));
  }
  byId("records").hidden = records.length === 0;
  control("find").value = "";
  listRecords();
  byId("result").hidden = false;
  byId("result").focus({ preventScroll: true });
  (byId("offers").hidden ? byId("check") : byId("offers")).scrollIntoView();
}

const pageStyles = { paper: new CSSStyleSheet(), record: new CSSStyleSheet() };
document.adoptedStyleSheets = Object.values(pageStyles);

/**
 * Shows a page that Go wrote inside this one. Its templates have escaped all that came
 * from a file, and the policy would let no script in it run if they had not.
 * @param {"paper" | "record"} id
 * @param {Reply} reply
 */
function showPage(id, reply) {
  const decoder = new TextDecoder();
  const html = reply.written.html.map((chunk) => decoder.decode(chunk, { stream: true })).join("");
  /** @param {string} tag */
  const inside = (tag) => html.slice(html.indexOf(`<${tag}>`) + tag.length + 2, html.indexOf(`</${tag}>`));
  pageStyles[id].replaceSync(`#${id} { ${inside("style")} }`);
  byId(id).innerHTML = inside("main");
  byId(id).querySelectorAll("[data-filter]").forEach(addFilter);
}

function listRecords() {
  const wanted = control("find").value.toLowerCase();
  const matches = result?.outcome.records.filter((name) => name.toLowerCase().includes(wanted)) ?? [];
  const shown = matches.slice(0, 12);
  byId("matches").replaceChildren(...shown.map(recordButton));
  byId("found").textContent = `${shown.length} of ${countText(matches.length, "record")}`;
}

/** @param {string} name */
function recordButton(name) {
  const properties = { className: "opens", title: "Open this record", onclick: () => openRecord(name) };
  return make("button", properties, make("code", {}, name));
}

/** @param {string} record */
async function openRecord(record) {
  if (!result) return;
  const opening = new AbortController();
  viewer.onclose = () => opening.abort();
  byId("record").replaceChildren(make("p", { role: "status" }, "Opening the record…"));
  byId("failed").hidden = !result.outcome.notPassed.includes(record);
  viewer.showModal();
  try {
    showPage("record", await runJob({ form: result.form, record }, opening.signal));
  } catch (error) {
    if (opening.signal.aborted) return;
    byId("record").replaceChildren(make("p", { role: "alert" }, /** @type {Error} */ (error).message));
  }
}

/** @param {string} format */
function save(format) {
  if (!result) return;
  const href = URL.createObjectURL(new Blob(result.written[format], { type: "application/octet-stream" }));
  make("a", { href, download: `conform-${result.outcome.command}.${format}` }).click();
  work.signal.addEventListener("abort", () => URL.revokeObjectURL(href));
}

// ---- Events

watchFiles(add, showProblem);
for (const button of byId("saving").querySelectorAll("button")) {
  button.onclick = () => (button.dataset.save ? save(button.dataset.save) : print());
}
byId("form").oninput = withdraw;
byId("form").onreset = clearForm;
byId("form").onsubmit = (event) => {
  event.preventDefault();
  check();
};
byId("pasted").oninput = removeSample;
byId("sample").onclick = trySample;
byId("cancel").onclick = cancel;
byId("find").oninput = listRecords;
byId("close").onclick = () => viewer.close();
byId("limits").textContent = limits;
