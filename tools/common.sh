# What the scripts of this folder share. Platforms have conda's names.
bin=$PWD/build/tools/bin
jobs=${JOBS:-$(nproc)}
platforms=("$@")
(($#)) || platforms=(linux-64 linux-aarch64 win-64)

if ! command -v micromamba >/dev/null; then
    echo "Install micromamba first: it fetches compilers and Pythons from conda-forge." >&2
    exit 1
fi

# from_conda NAME PLATFORM PACKAGE...: prints a folder that holds them, fetched the first time.
from_conda() {
    local folder=$PWD/build/conda/$1
    if [[ ! -e $folder/fetched ]]; then
        rm -rf "$folder"
        micromamba create --quiet --yes --prefix "$folder" --platform "$2" \
            --channel conda-forge "${@:3}" >&2 || return
        touch "$folder/fetched"
    fi
    echo "$folder"
}

# python_of PLATFORM VERSION
python_of() {
    local runtime=
    [[ $1 != win-64 ]] || runtime=ucrt
    from_conda "python-$2-$1" "$1" "python=$2" $runtime
}
