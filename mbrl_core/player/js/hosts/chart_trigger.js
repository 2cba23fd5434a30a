// It stands inside a growing chart's fragment. Streamlit then draws that chart again alone, and stops no run of the page.

export default function offer({ setTriggerValue }) {
  const drawChart = (globalThis.mbrlDrawChart = () => setTriggerValue("again", true));
  return () => globalThis.mbrlDrawChart === drawChart && delete globalThis.mbrlDrawChart;
}
