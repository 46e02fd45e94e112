/** Markup that is safe to send. Only `html` makes it. */
class Html {
  readonly markup: string;

  constructor(markup: string) {
    this.markup = markup;
  }
}

export type { Html };

type Content = Html | string | number | false | undefined | readonly Content[];

function markupOf(content: Content): string {
  if (content instanceof Html) return content.markup;
  if (content === false || content === undefined) return "";
  if (typeof content === "object") return content.map(markupOf).join("");
  // A direction mark in a pod's words would turn the page's own words around.
  return String(content)
    .replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`)
    .replace(/\p{Bidi_Control}/gu, "\uFFFD");
}

const compacted = new WeakMap<TemplateStringsArray, readonly string[]>();

/** A template tag. Whatever is put in stays text, in content and in a quoted attribute, unless it is `Html` itself. */
export function html(template: TemplateStringsArray, ...contents: readonly Content[]): Html {
  const pieces = compacted.get(template) ?? template.map((piece) => piece.replace(/\s+/g, " "));
  compacted.set(template, pieces);
  return new Html(pieces.map((piece, index) => piece + markupOf(contents[index])).join(""));
}
