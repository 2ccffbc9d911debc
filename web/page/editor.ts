import { byId, element } from "./dom.js";

/** A text area with line numbers that can be marked. */
export class Editor {
  readonly #area: HTMLTextAreaElement;
  readonly #numbers = element("div", {});
  #marks = new Map<number, string>();
  #lineCount = 1;

  constructor(id: string, onInput: () => void) {
    this.#area = byId(id, HTMLTextAreaElement);
    this.#numbers.style.padding = "0";
    this.#area.previousElementSibling?.append(this.#numbers);
    this.#area.addEventListener("scroll", () => this.#drawNumbers());
    this.#area.addEventListener("input", () => {
      this.#countLines();
      onInput();
    });
    new ResizeObserver(() => this.#drawNumbers()).observe(this.#area);
  }

  /** Undefined while blank. */
  get text(): string | undefined {
    return this.#area.value.trim() ? this.#area.value : undefined;
  }

  set text(text: string | undefined) {
    this.#area.value = text ?? "";
    this.#area.scrollTo(0, 0);
    this.#countLines();
  }

  /** Colours line numbers, each by a tone of the style sheet. */
  mark(marks: Map<number, string>): void {
    this.#marks = marks;
    this.#drawNumbers();
  }

  goTo(line: number): void {
    const lines = this.#area.value.split("\n");
    const start = lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, 0);
    this.#area.closest("details")?.setAttribute("open", "");
    this.#area.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
    this.#area.focus();
    this.#area.scrollTo(0, (line - 1) * this.#lineHeight() - this.#area.clientHeight / 2);
  }

  #lineHeight(): number {
    return Number.parseFloat(getComputedStyle(this.#area).lineHeight);
  }

  #countLines(): void {
    this.#lineCount = this.#area.value.split("\n").length;
    this.#drawNumbers();
  }

  /** Only the numbers in sight exist, so that a long paste costs nothing here. */
  #drawNumbers(): void {
    const { scrollTop, clientHeight } = this.#area;
    const height = this.#lineHeight();
    const firstLine = Math.max(1, Math.floor(scrollTop / height));
    const lastLine = Math.min(this.#lineCount, Math.ceil((scrollTop + clientHeight) / height));
    const numbers: HTMLElement[] = [];
    for (let line = firstLine; line <= lastLine; line++) {
      const tone = this.#marks.get(line);
      numbers.push(element("div", tone ? { "data-tone": tone } : {}, String(line)));
    }
    const padding = Number.parseFloat(getComputedStyle(this.#area).paddingTop);
    this.#numbers.style.translate = `0 ${padding + (firstLine - 1) * height - scrollTop}px`;
    this.#numbers.replaceChildren(...numbers);
  }
}
