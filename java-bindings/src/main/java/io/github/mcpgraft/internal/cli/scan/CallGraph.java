package io.github.mcpgraft.internal.cli.scan;

import static java.util.stream.Collectors.toList;

import io.github.mcpgraft.internal.model.Reflect;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Which of the application's own code a method can reach. */
final class CallGraph {
  /** Bounds the work for one method. */
  private static final int MAX_METHODS = 500;

  private final Application application;
  private final Map<String, List<MethodNode>> targets = new HashMap<>();
  private final Map<MethodNode, List<MethodInsnNode>> calls = new HashMap<>();

  CallGraph(Application application) {
    this.application = application;
  }

  /** The method, and all that it can reach, nearest first. */
  List<MethodNode> from(MethodNode start) {
    List<MethodNode> reached = new ArrayList<>(Collections.singleton(start));
    Set<MethodNode> seen = new HashSet<>(reached);
    for (int i = 0; i < reached.size() && reached.size() < MAX_METHODS; i++) {
      for (MethodInsnNode call : callsIn(reached.get(i))) {
        targetsOf(call).stream().filter(seen::add).forEach(reached::add);
      }
    }
    return reached;
  }

  /** The calls in all of those. */
  Stream<MethodInsnNode> callsFrom(MethodNode start) {
    return from(start).stream().flatMap(method -> callsIn(method).stream());
  }

  List<MethodInsnNode> callsIn(MethodNode method) {
    return calls.computeIfAbsent(method, Code::calls);
  }

  /** Each declaration that a call may mean, in the application's own classes. */
  List<MethodNode> targetsOf(MethodInsnNode call) {
    if (!application.isOwn(call.owner)) {
      return Collections.emptyList();
    }
    return targets.computeIfAbsent(
        call.owner + "." + call.name + call.desc,
        key -> {
          Class<?> called = application.load(call.owner);
          Set<Class<?>> owners = new LinkedHashSet<>(Collections.singleton(called));
          if (!call.name.equals("<init>")) {
            owners.addAll(Reflect.supertypes(called));
            application
                .implementationsOf(called)
                .forEach(it -> owners.addAll(Reflect.supertypes(it)));
          }
          return owners.stream()
              .map(owner -> Code.among(application.code(owner), call.name, call.desc))
              .filter(Objects::nonNull)
              .collect(toList());
        });
  }
}
