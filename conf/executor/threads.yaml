# Threads in this process.
_target_: sim.execution.threads.Threads
