#!/bin/sh
# Install llama.cpp and a 135M-parameter model for the tests that talk to a real model.
# Usage: scripts/prepare_local_model.sh DIR     Then: CREWPLAN_TEST_MODEL=DIR pytest
# Needs micromamba and uv. What DIR already holds is kept, so a second run is instant.
set -eu
dir=${1:?usage: prepare_local_model.sh DIR}
mkdir -p "$dir"

if [ ! -x "$dir/llama/bin/llama-server" ]; then
    micromamba create -q -y -p "$dir/llama" -c conda-forge 'llama.cpp=9222=cpu*'
fi
if [ ! -f "$dir/model.gguf" ]; then
    uvx -q --from huggingface_hub hf download HuggingFaceTB/SmolLM2-135M-Instruct \
        config.json tokenizer.json tokenizer_config.json model.safetensors --local-dir "$dir/weights"
    uv run -q --no-project --with gguf==0.19.0 python "$(dirname "$0")/to_gguf.py" "$dir/weights" "$dir/model.part"
    mv "$dir/model.part" "$dir/model.gguf"
    rm -r "$dir/weights"
fi
