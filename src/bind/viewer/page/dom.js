export const byId = (id) => document.getElementById(id);

/** Names and messages are only ever set as text. What is unchanged is left, so a screen reader does not repeat it. */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export function element(tag, text) {
  return Object.assign(document.createElement(tag), { textContent: text });
}
