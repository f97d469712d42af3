// What the reader has put on the paste page. It outlives the page and a reload, but not the tab.

const KEY = "crashfold.draft";
const blank = () => ({
  text: "",
  project: "",
  release: "",
  fileNames: /** @type {string[]} */ ([]),
});

/** @type {ReturnType<typeof blank>} */
export const draft = { ...blank(), ...JSON.parse(sessionStorage.getItem(KEY) ?? "{}") };

/** @type {File[]} Copies, which a reload loses. */
export const draftFiles = [];

/** @param {Partial<typeof draft>} changes */
export function setDraft(changes) {
  Object.assign(draft, changes);
  try {
    sessionStorage.setItem(KEY, JSON.stringify(draft));
  } catch {
    sessionStorage.setItem(KEY, JSON.stringify({ ...draft, text: "" })); // It is too long to keep.
  }
}

/** @param {File[]} files */
export function setDraftFiles(files) {
  draftFiles.splice(0, Infinity, ...files);
  setDraft({ fileNames: files.map(({ name }) => name) });
}

export function clearDraft() {
  setDraftFiles([]);
  setDraft(blank());
}

/**
 * A browser refuses to send a file that has changed since it was chosen, so it is read at once.
 * @param {File} file
 */
export async function copyOf(file) {
  try {
    return new File([await file.arrayBuffer()], file.name);
  } catch {
    throw new Error(
      `${file.name} can't be read. If it is a folder, choose the files in it. ` +
        "If it is being written, choose a copy.",
    );
  }
}
