#!/usr/bin/env bash
# An assembler that changes one number.

for word; do
  [[ $word != *.ptx ]] || sed -i s/123456789/123456788/ "$word"
done
exec "$CUDA_PATH/bin/ptxas" "$@"
