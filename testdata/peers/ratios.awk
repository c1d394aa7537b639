# Reads the output of benchmarks whose names end in /input=NAME/with=CONTENDER. It
# prints each one's median, and that as a multiple of its input's first contender's.

/^Benchmark.*\/input=.*\/with=.* ns\/op/ {
  name = substr($1, length("Benchmark") + 1)
  sub(/-[0-9]+$/, "", name)
  if (!(name in count)) list(name)
  for (i = 3; i < NF; i += 2) {
    if ($(i + 1) == "ns/op") insert(name, $i + 0)
    if ($(i + 1) == "B/op") bytes[name] = $i
    if ($(i + 1) == "allocs/op") allocations[name] = $i
  }
}

# list puts a name after the last one that has its input, or else at the end.
function list(name,    input, at, n) {
  input = substr(name, 1, index(name, "/with="))
  for (at = total; at > 0 && index(names[at], input) != 1; at--) continue
  if (at == 0) at = total
  for (n = total++; n > at; n--) names[n + 1] = names[n]
  names[at + 1] = name
}

# insert keeps each benchmark's times in order.
function insert(name, time,    at) {
  for (at = ++count[name]; at > 1 && times[name, at - 1] > time; at--) times[name, at] = times[name, at - 1]
  times[name, at] = time
}

function median(name) {
  return (times[name, int((count[name] + 1) / 2)] + times[name, int(count[name] / 2) + 1]) / 2
}

function duration(ns) {
  if (ns < 1e3) return sprintf("%.0f ns", ns)
  if (ns < 1e6) return sprintf("%.2f us", ns / 1e3)
  return sprintf("%.2f ms", ns / 1e6)
}

function endGroup(    with) {
  for (with in inputs) {
    if (group ~ /^(Structured|Shuffled)$/ && with != "toolgen")
      printf "%-24s %-18s %35.2f\n", "geometric mean", with, exp(logSum[with] / inputs[with])
  }
  split("", inputs)
  split("", logSum)
}

END {
  for (n = 1; n <= total; n++) {
    name = names[n]
    split(name, parts, "/(input|with)=")
    if (parts[1] != group) {
      endGroup()
      group = parts[1]
      printf "\n%-24s %-18s %12s %9s %12s %11s %8s\n", group, "with", "time", "spread", "times first", "bytes", "allocs"
    }
    input = parts[2]
    with = parts[3]
    if (!((group, input) in first)) first[group, input] = median(name)
    ratio = median(name) / first[group, input]
    logSum[with] += log(ratio)
    inputs[with]++
    spread = 100 * (times[name, count[name]] - times[name, 1]) / median(name)
    printf "%-24s %-18s %12s %8.0f%% %12.2f %11s %8s\n", input, with, duration(median(name)), spread, ratio,
      bytes[name], allocations[name]
  }
  endGroup()
}
