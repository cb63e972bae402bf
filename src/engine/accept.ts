export { messageFor } from "./deliver.js";
