# What a controller shows of its work. Each system has a file of this name in its folder, and this
# one holds what is common to all kinds. A kind is written Kind.group, and an entry without `kinds`
# holds for every kind, declared ones too. Paths are JSON pointers.
#
# `rolling`, `stuck`, `held`: the first entry that fits gives that state.
# `calm`: evidence that no rollout is under way. A pool without any evidence is `unknown`.
#
#   condition: [TYPE, STATUS]   an item of status.conditions
#   is: [PATH, VALUE]
#   has: PATH
#   listsPool: PATH             a list that holds the pool's name, or an item of that name
#
# `counts`: where the status has the number of members that are up to date.
# `pauses`: fields whose removal ends a pause. With `isTimed`, a time in the past has ended it too.
# `finalizers`: what each waits for. `next` lists those things, with {namespace} for the object's.
# `released`: finalizers that only the deletion of another object removes. That is one of the kind
# `by`, in the same namespace, with the held object's name in one of the annotations.

rolling:
  - when: {condition: [RollingOut, "True"]}
    says: its controller reports a rollout

calm:
  - when: {condition: [RollingOut, "False"]}

counts: [/status/upToDateReplicas, /status/updatedReplicas]

finalizers:
  - names: [foregroundDeletion, orphan]
    waitsFor: the garbage collector to deal with the objects that it owns
