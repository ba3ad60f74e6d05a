# Installs the package as users do, each time in a new environment outside the checkout, and runs the example there.
(
  checkout=$PWD
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  export PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_QUIET=1

  # try_install NAME PYTHON PATH_TO_INSTALL_WITH REQUIREMENT...
  try_install() {
    local bin=$scratch/$1/environment/bin
    mkdir "$scratch/$1" && cd "$scratch/$1" || exit
    "$2" -m venv environment
    PATH=$3 "$bin/pip" install --no-compile "${@:4}"
    as_user() { env -i HOME="$PWD" PATH="$bin" "$@"; }

    local program package
    program=$(as_user overrule --version)
    package=$(as_user python -c 'from importlib.metadata import version; print(version("overrule"))')
    [[ $program == "overrule version $package" ]] || { echo "$1: the package is $package, with $program"; exit 1; }
    cp "$checkout/examples/frame_to_reward.py" .
    as_user python frame_to_reward.py >printed
    grep 'It is 675. Reward: 1.0' printed
    echo "$1: $program ran the example"
  }

  "$tools/python/bin/pip" wheel --no-deps --wheel-dir "$scratch" ./python
  wheel=$(echo "$scratch"/*.whl)
  try_install wheel "$tools/oldest-python/bin/python" /no-go-here "${wheel}[notebook]"
  # The last commit goes into a repository of its own. From a shallow checkout, pip's partial clone
  # makes git 2.39 start fetches without end.
  origin=$scratch/origin
  git init --quiet --initial-branch main "$origin"
  git -C "$checkout" archive HEAD | tar -x -C "$origin"
  git -C "$origin" add --force .
  git -C "$origin" -c user.name=CI -c user.email=ci@example.org commit --quiet --message "The last commit"
  try_install git python3 "$PATH" "git+file://$origin#subdirectory=python" pandas
)
