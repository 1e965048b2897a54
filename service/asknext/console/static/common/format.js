// Numbers and times as people read them. Numbers use a point, as the fields that take them do.

const formatter = (options) => new Intl.NumberFormat("en", options).format;
const twoDecimals = formatter({ maximumFractionDigits: 2 });
const threeDigits = formatter({ maximumSignificantDigits: 3 });
const oneDecimalPercent = formatter({ style: "percent", maximumFractionDigits: 1 });
const dateAndTime = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
// Sums of shares miss 0 and 1 by rounding.
const ROUNDING = 1e-12;

export const sum = (values) => values.reduce((a, b) => a + b, 0);
export const amount = (value) => (Math.abs(value) < 1 ? threeDigits : twoDecimals)(value);
export const moment = (text) => dateAndTime.format(new Date(text));
export const count = (n, one, many = `${one}s`) => `${amount(n)} ${n === 1 ? one : many}`;
export const withUnit = (value, unit) => (unit ? `${value} ${unit}` : `${value}`);
export const listed = (names) => new Intl.ListFormat("en").format(names);

/** Never rounds what is merely likely to a certainty. */
export function percent(share) {
  if (share > 0 && share < 0.001) return "<0.1%";
  if (share > 0.999 && share < 1 - ROUNDING) return ">99.9%";
  return oneDecimalPercent(share);
}

/** `time_limit` as "Time limit". */
export function words(identifier) {
  const text = identifier.replaceAll("_", " ");
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** The number in a typed text, or NaN. `1,5` is 1.5, but `1,500` could be two things. */
export function readNumber(typed) {
  const text = typed.trim().replace("−", "-");
  const ambiguous = /^[-+]?[1-9]\d{0,2},\d{3}$/.test(text);
  if (ambiguous || !/^[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?$/i.test(text)) return NaN;
  const value = Number(text.replace(",", "."));
  return Number.isFinite(value) ? value : NaN;
}

export const NOT_A_NUMBER = "Type a number such as 12.5, with no unit and no thousands separator.";
