# Every key is optional.
# author: claude
# reviewer: codex
# checks: [npm test]
# limits: { stall: 15m, time: 4h }
