export { titleOfIssue } from "./formats/issues.js";
