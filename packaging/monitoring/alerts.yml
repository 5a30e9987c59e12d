# Alert rules for Prometheus: name this file in rule_files. Scrape each engine's --metrics address
# in a job named "usher". With several shards, give each target the label "shard".
groups:
  - name: usher
    rules:
      - alert: UsherDown
        expr: up{job="usher"} == 0
        for: 30s
        labels: { severity: critical }
        annotations:
          summary: The engine does not answer.
          action: Read `journalctl -u usher` on its machine. After exit code 2 it stays down until its settings are fixed.

      - alert: UsherRestarting
        expr: changes(usher_start_time_seconds[15m]) >= 3
        labels: { severity: critical }
        annotations:
          summary: The engine keeps restarting.
          action: Read why in `journalctl -u usher`, and look for a failing disk or a kill for memory.

      - alert: UsherNoLeader
        expr: max by (job, shard) (usher_leading) == 0
        for: 30s
        labels: { severity: critical }
        annotations:
          summary: No engine leads the shard, so nothing is sold.
          action: Run `usher shards` and `etcdctl endpoint health`, and read the engines' logs.

      - alert: UsherEtcdOutOfSpace
        expr: usher_etcd_out_of_space == 1
        labels: { severity: critical }
        annotations:
          summary: etcd is full, so nothing is sold.
          action: Compact and defragment etcd, or raise its quota. Then run `etcdctl alarm disarm`.

      - alert: UsherEtcdUnreachable
        expr: usher_etcd_unreachable == 1
        for: 30s
        labels: { severity: critical }
        annotations:
          summary: The engine cannot reach a majority of etcd.
          action: Run `etcdctl endpoint health` from its machine, and bring back the members or the network.

      - alert: UsherJournalStuck
        expr: usher_ring_depth{stage="journal"} > 0 and ignoring (stage) changes(usher_sequence[1m]) == 0
        for: 30s
        labels: { severity: critical }
        annotations:
          summary: Decisions wait to be written, and nothing is confirmed.
          action: Check the data folder's disk with `dmesg` and `iostat -x`, or for a shard check etcd.

      - alert: UsherRefusingOrders
        expr: usher_at_capacity == 1
        labels: { severity: critical }
        annotations:
          summary: New orders are refused for want of memory or disk.
          action: The log says which. Run `usher showing archive`, raise --memory-limit, or free disk space.

      - alert: UsherDiskLow
        expr: usher_disk_low == 1
        labels: { severity: critical }
        annotations:
          summary: The data folder's disk is nearly full.
          action: Enlarge it, or move other files away. Never delete files from the data folder.

      # A refusal's series begins at 1, which increase() alone would miss.
      - alert: UsherInternalErrors
        expr: >-
          usher_requests_total{status="internal_error"} unless usher_requests_total offset 10m
          or increase(usher_requests_total{status="internal_error"}[10m]) > 0
        labels: { severity: warning }
        annotations:
          summary: Requests failed inside the engine.
          action: Read the log and the callers' messages, which name the file or the snapshot that failed.

      - alert: UsherMemoryHigh
        expr: usher_promised_memory_bytes / (usher_memory_limit_bytes > 0) > 0.8
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Over 80% of the memory limit is promised.
          action: Run `usher showing archive` for ended showings, or raise --memory-limit.

      - alert: UsherConnectionsHigh
        expr: usher_connections / usher_connection_limit > 0.8
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Over 80% of the connections are taken.
          action: Find the client that leaves them open with `ss -tn`, or raise --max-connections.

      - alert: UsherSlowReplies
        expr: histogram_quantile(0.99, rate(usher_request_duration_seconds_bucket[5m])) > 0.1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: One reply in a hundred takes over 100 ms.
          action: If syncs are as slow, check the disk or etcd. If not, look for swapping or a busy core.

      - alert: UsherSnapshotsBehind
        expr: usher_snapshot_age_seconds > 3600 and usher_sequence > usher_snapshot_sequence
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: There has been no snapshot for an hour, so the journal grows and a restart is slow.
          action: Run `usher snapshot`, which says why if it fails.

      - alert: UsherClockSkew
        expr: abs(usher_clock_skew_seconds) > 5
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Engine time is over 5 s from the machine's clock.
          action: Check NTP with `timedatectl`.

      - alert: UsherPaymentAlerts
        expr: usher_payment_alerts > 0 and usher_leading == 1
        labels: { severity: warning }
        annotations:
          summary: A money matter needs a person.
          action: Run `usher alert list`, deal with each, and then run `usher alert clear`.

      - alert: UsherRefundsUnsettled
        expr: usher_refunds_due > 0 and usher_leading == 1
        for: 1d
        labels: { severity: warning }
        annotations:
          summary: Refunds have been due for a whole day.
          action: Run `usher refunds`, and check `usher payments` or whatever pays them in your shop.
