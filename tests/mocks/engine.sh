#!/bin/sh
# A UGI engine with the fault that its argument names. Those that play properly relay to $FOURLINE.
echo $$ >>pids
case $1 in
  mute) exec sleep 1000 ;;
  chatty)
    printf 'Welcome!\n\377\376\n'
    head -c 1000000 /dev/zero >&2
    "$FOURLINE" | while read -r line; do
      case $line in bestmove*) echo "$line ponder e" ;; *) echo "$line" ;; esac
    done
    exit
    ;;
  immortal)
    sleep 1000 &
    echo $! >>pids
    "$FOURLINE"
    wait
    ;;
  uci-only)
    while read -r line; do
      case $line in ugi | cfp) exit ;; *) echo "$line" ;; esac
    done | "$FOURLINE"
    exit
    ;;
esac
while read -r command _; do
  case $command,$1 in
    ugi,lists) printf 'id  name\tMock\033[2J\noption  name  Max Depth type spin default 1 min 1 max 9\noption name UGI_Variant type combo default chess var chess\nugiok\n' ;;
    ugi,*) printf 'id name Mock\nugiok\n' ;;
    isready,*) echo readyok ;;
    query,*) echo 'response draw' ;;
    go,exits) exit ;;
    go,panics)
      printf 'Traceback\nValueError: \033[31mno move\n' >&2
      exit 3
      ;;
    go,orphans)
      sleep 1000 &
      echo $! >>pids
      exit
      ;;
    go,hangs)
      sleep 1000 &
      echo $! >>pids
      wait
      ;;
    go,z9) echo 'bestmove z9' ;;
    go,floods) yes 'info string thinking' ;;
    go,claims-draw) printf 'response draw\nresult 1/2-1/2\nbestmove a\n' ;;
  esac
done
