// Takes the files that the user chooses or drops, within the page's limits.

const maxBytes = 500e6;
const maxFiles = 50_000;
const limits = `${sizeText(maxBytes)} in ${countText(maxFiles, "file")}`;

/** @param {number} n @param {string} noun */
function countText(n, noun) {
  return `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
}

/** @param {number} bytes */
function sizeText(bytes) {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${Math.round(bytes / 1e6).toLocaleString("en")} MB`;
}

/**
 * Makes an item of each file, or one of all the files of a folder. It stops as
 * soon as they are too much, together with the items that the page holds already.
 * @param {File[]} files
 * @param {Item[]} held
 * @returns {Promise<Item[]>}
 */
async function gather(files, held) {
  if (files.length === 0) throw new Error("There is no file in that folder. Choose another.");
  /** @param {string} wayOut */
  const tooLarge = (wayOut) => new Error(`That is too large for this page, which takes up to ${limits}. ${wayOut}`);
  const sizes = held.flatMap((item) => item.files.map((file) => file.size));
  if (sizes.length + files.length > maxFiles) throw tooLarge("Choose a zip of them, or run: conform history PATH");
  let bytes = sizes.reduce((a, b) => a + b, 0);
  const listed = [];
  for (const file of files) {
    bytes += file.size;
    if (bytes > maxBytes) throw tooLarge("The command can check it: conform history PATH");
    listed.push({ path: file.webkitRelativePath || file.name, size: file.size, file });
    // Each size is a question to the system, so let the page draw now and then.
    if (listed.length % 500 === 0) await new Promise((resume) => setTimeout(resume));
  }
  listed.sort((a, b) => (a.path < b.path ? -1 : 1));
  if (files[0].webkitRelativePath) return [{ name: listed[0].path.split("/")[0], files: listed }];
  return listed.map((file) => ({ name: file.path, files: [file] }));
}

/**
 * Listens for files, and for a drop that cannot be taken.
 *
 * A dropped folder is left to the folder input, which page.css spreads over its box during
 * a drag. A script cannot list one in Chromium: from file:// its entries fail, and its
 * handles silently leave out files whose names hold a colon, for one.
 * @param {(field: Field, files: File[]) => void} take
 * @param {(reason: string) => void} refuse
 */
function watchFiles(take, refuse) {
  const boxes = [...document.querySelectorAll("[data-field]")];
  /** What is dropped beside every box is evidence. @param {Event} event */
  const boxOf = (event) => boxes.find((box) => event.composedPath().includes(box)) ?? boxes[0];
  /** @param {Event} event */
  const fieldOf = (event) => /** @type {Field} */ (boxOf(event).getAttribute("data-field"));
  /** @param {Event} event */
  const isOnFolderInput = (event) => event.target instanceof HTMLInputElement && event.target.webkitdirectory;
  /** @param {Element} [target] */
  const aimAt = (target) => {
    for (const box of boxes) box.classList.toggle("dropping", box === target);
  };

  document.onchange = (event) => {
    if (!(event.target instanceof HTMLInputElement) || !event.target.files) return;
    take(fieldOf(event), [...event.target.files]);
    event.target.value = ""; // or choosing the same file again would go unnoticed
  };
  document.ondragenter = document.ondragover = (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    // Chromium gives the input no folder if the page claims the drag as it enters.
    // Firefox gives the page no files unless it claims the drag after that.
    if (event.type === "dragover" || !isOnFolderInput(event)) event.preventDefault();
    aimAt(boxOf(event));
  };
  document.ondragleave = (event) => {
    if (!event.relatedTarget) aimAt();
  };
  document.onpointermove = () => aimAt(); // a drag has none of these, and may end unannounced
  document.ondrop = (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    setTimeout(() => aimAt()); // after the input has had its turn
    const { files, items } = event.dataTransfer;
    const hasFolder = [...items].some((item) => item.webkitGetAsEntry()?.isDirectory);
    if (hasFolder && files.length === 1 && isOnFolderInput(event)) return;
    event.preventDefault();
    if (hasFolder) refuse("Nothing was added. Drop a folder by itself, on Evidence or on Keys.");
    else take(fieldOf(event), [...files]);
  };
}
