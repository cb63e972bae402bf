import type { Checkout } from "../../git/checkout.js";

/** The files whose documents are checked, and what the run began with. */
export interface DocumentSite {
  checkout: Checkout;
  startTree?: string;
  taskFile?: string;
  checkLinks?: boolean;
}
