// How numbers are written.

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
export const range = (count) => Array.from({ length: count }, (_, index) => index);
const grouped = new Intl.NumberFormat("en-US", { maximumFractionDigits: 6 });
const withMinus = (text) => text.replaceAll("-", "−");

export const whole = (value) => withMinus(grouped.format(value));
export const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;

export function figures(value, digits = 3) {
  if (value !== 0 && Math.abs(value) < 1e-4) return withMinus(value.toExponential(Math.min(digits - 1, 2)));
  return withMinus(String(Number(value.toPrecision(digits))));
}

export const percent = (share, places = 0) =>
  share > 0 && share < 0.005 && !places ? "<1%" : `${(100 * share).toFixed(places)}%`;
export const signed = (value) => (value > 0 ? "+" : "") + figures(value);

export function fixed(value, places = 2, plus = "") {
  const text = Math.abs(value).toFixed(places);
  return (Number(text) === 0 ? "" : value < 0 ? "−" : plus) + text;
}

/** At most four characters, for labels with little room. */
export function short(count) {
  if (count < 1e4) return String(count);
  return count < 999500 ? `${Math.round(count / 1e3)}k` : `${(count / 1e6).toFixed(1)}M`;
}

/** The first index whose value is not below `value`, in a sorted array. */
export function firstAtLeast(sorted, value, low = 0, high = sorted.length) {
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The indices that hold `value`, in a sorted array. */
export function rowsWith(sorted, value, low = 0) {
  const first = firstAtLeast(sorted, value, low);
  return range(firstAtLeast(sorted, value + 1, first) - first).map((offset) => first + offset);
}
