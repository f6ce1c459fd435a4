// Text from the rules, made fit to show and to record, as identifier.rs and base's names.rs make it.

const MAX_QUOTE_LENGTH = 60;

/** Text that is short and harmless enough to quote. @param {string} text */
export function clip(text) {
  const characters = [...text.replace(/\p{Cc}/gu, "?")];
  return characters.slice(0, MAX_QUOTE_LENGTH).join("") + (characters.length > MAX_QUOTE_LENGTH ? "..." : "");
}

/** The name of a move without the spaces and commas by which records separate moves. @param {string} name */
export function fitForRecords(name) {
  if (name.length <= MAX_QUOTE_LENGTH && /^[\w-]*$/.test(name)) return name;
  const trimmed = name.replace(/^\p{White_Space}+|\p{White_Space}+$/gu, "");
  return clip(trimmed).replace(/[\p{White_Space},;#"]/gu, "-");
}
