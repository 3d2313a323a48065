// Added to each page: starts one seeded episode with no clock, and reports its reward to the benchmark.

// biome-ignore lint/correctness/noUnusedVariables: the line that calls it is added in pages.py.
function startOneEpisode(seed) {
  core.countdownTimer = () => {};
  Math.seedrandom(seed);
  core.startEpisodeReal();
  // The page rewards only while it holds a timer's id, so the id stays and the timer goes.
  clearTimeout(core.EP_TIMER);

  const endEpisode = core.endEpisode;
  core.endEpisode = (...given) => {
    endEpisode(...given);
    // Blocking, so that the run is stopped before the model is asked again.
    const report = new XMLHttpRequest();
    report.open("POST", "/reward", false);
    report.send(JSON.stringify({ reward: WOB_RAW_REWARD_GLOBAL, reason: WOB_REWARD_REASON ?? "" }));
  };
}
