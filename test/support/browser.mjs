import { chromium } from "playwright-core";
import which from "which";

export const CHROMIUM = process.env.CHROMIUM_BIN ?? which.sync("chromium", { nothrow: true });

export function openBrowser() {
  return chromium.launch({ executablePath: CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });
}
