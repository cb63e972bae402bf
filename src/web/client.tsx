import { render } from "preact";
import type { Overview } from "../commands/inspect/report.js";
import { Page, titleOf } from "./page.js";

const token = new URLSearchParams(location.search).get("token") ?? "";
const events = new EventSource(`/events${location.search}`);
let overview: Overview | undefined;

events.onmessage = ({ data }) => show(JSON.parse(data), false);
events.onerror = () => overview && show(overview, true);

function show(latest: Overview, isOffline: boolean): void {
  overview = latest;
  document.title = titleOf(latest);
  render(<Page overview={latest} token={token} isOffline={isOffline} />, document.body);
}
