const { LONGRUN_FAULTS, LONGRUN_SEED } = process.env;

const isLong = LONGRUN_FAULTS === "long";

/** Options for `fc.assert`. `LONGRUN_FAULTS=long` makes 50 times the runs, and `LONGRUN_SEED` picks other ones. */
export const fuzzing = (runs) => ({
  seed: Number(LONGRUN_SEED || 20_260_418),
  numRuns: isLong ? runs * 50 : runs,
  includeErrorInReport: true,
});
