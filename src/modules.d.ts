declare module "*?raw" {
  const text: string;
  export default text;
}

declare module "fs-native-extensions" {
  const native: {
    tryLock(fd: number, options?: { shared: boolean }): boolean;
    waitForLock(fd: number): Promise<void>;
  };
  export default native;
}
