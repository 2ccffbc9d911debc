export type Child = Node | string | false | null | undefined;

/** Strings become text nodes. The page builds nothing from markup, so pasted text stays text. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string>,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...present(children));
  return made;
}

export function present(children: Child[]): (Node | string)[] {
  return children.filter((child): child is Node | string => Boolean(child));
}

export function button(label: string, className: string, onClick: () => void): HTMLButtonElement {
  const made = element("button", { type: "button", class: className }, label);
  made.addEventListener("click", onClick);
  return made;
}

export function copyButton(label: string, text: string): HTMLButtonElement {
  const copy = button(label, "link", async () => {
    try {
      await navigator.clipboard.writeText(text);
      copy.textContent = "Copied";
    } catch {
      copy.textContent = "The browser refused to copy";
    }
  });
  return copy;
}

export function byId<Type extends HTMLElement>(id: string, type: new () => Type): Type {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no #${id}`);
  return found;
}

/** At most `limit` items as elements, then a count of the rest, so that the page stays quick. */
export function first<Item>(limit: number, items: Item[], show: (item: Item) => Child): Child[] {
  const rest = items.length - limit;
  const more = rest > 0 && element("li", { class: "soft" }, `and ${rest} more`);
  return [...items.slice(0, limit).map(show), more];
}
