# Usage: build-once.sh CACHE COMPILER ARGUMENT...
# A test's script runs once for each device, each time in a folder of its own. This compiles for the first and
# copies for the others, unless the command reads or writes anything else in that folder.
cache=$1
shift
output= previous= shared=()
for argument; do
  if [[ $previous == -o ]]; then
    output=$argument
  elif [[ $argument == *"$PWD"* || ($argument != /* && -e ${argument#-[IL]}) ]]; then
    exec "$@"
  else
    shared+=("$argument")
  fi
  previous=$argument
done
[[ $output ]] || exec "$@"

entry=$cache/$({ printf '%s\0' "${shared[@]}"; env -0 -u PWD -u OLDPWD; } | sha1sum | cut -c-40)
exec 9>"$entry.lock"
flock 9
if [[ ! -e $entry.status ]]; then
  before=$(ls -A -I "${output##*/}")
  "$@" >"$entry.log" 2>&1
  status=$?
  if ((status != 0)); then
    echo "compilation failed: ${1##*/} ended with exit status $status" >>"$entry.log"
  elif [[ $before != "$(ls -A -I "${output##*/}")" || ! -f $output ]] || ! cp "$output" "$entry"; then
    exec cat "$entry.log"
  fi
  echo $status >"$entry.status"
elif [[ -e $entry ]]; then
  cp "$entry" "$output" || exit
fi
cat "$entry.log"
exit "$(<"$entry.status")"
