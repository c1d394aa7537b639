# Reads the output of several runs of "go test -v", and fails if a test was skipped in one and passed in none.

$1 == "---" && ($2 == "PASS:" || $2 == "SKIP:") { verdicts[$3] = $2 }

# A package's line follows its tests.
$1 == "ok" {
  for (test in verdicts) {
    if (verdicts[test] == "PASS:") passed[$2 " " test] = 1
    else skipped[$2 " " test] = 1
  }
  split("", verdicts)
}

END {
  for (test in passed) passes++
  for (test in skipped) {
    if (test in passed) continue
    print "never ran: " test
    failures++
  }
  printf "%d passed, %d failed\n", passes, failures
  exit failures > 0
}
