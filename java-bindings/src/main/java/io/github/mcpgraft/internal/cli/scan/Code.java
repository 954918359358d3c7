package io.github.mcpgraft.internal.cli.scan;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** What a method's bytecode tells. */
final class Code {
  private Code() {}

  /** The methods that it calls, or refers to in a lambda or method reference. */
  static List<MethodInsnNode> calls(MethodNode method) {
    List<MethodInsnNode> calls = new ArrayList<>();
    for (AbstractInsnNode instruction : method.instructions) {
      if (instruction instanceof MethodInsnNode) {
        calls.add((MethodInsnNode) instruction);
      } else if (instruction instanceof InvokeDynamicInsnNode) {
        for (Object argument : ((InvokeDynamicInsnNode) instruction).bsmArgs) {
          if (argument instanceof Handle) {
            Handle target = (Handle) argument;
            calls.add(new MethodInsnNode(0, target.getOwner(), target.getName(), target.getDesc()));
          }
        }
      }
    }
    return calls;
  }

  /** The method of this name and descriptor, or null. */
  static MethodNode among(List<MethodNode> methods, String name, String descriptor) {
    return methods.stream()
        .filter(method -> name.equals(method.name) && descriptor.equals(method.desc))
        .findFirst()
        .orElse(null);
  }

  /** The descriptor by which code calls an outline's method. */
  static String descriptor(Method method) {
    return Type.getMethodDescriptor(method).replace(OutlineLoader.STAND_IN, "");
  }

  /** As {@code OrderMapper.update}. */
  static String nameOf(MethodInsnNode call) {
    return call.owner.replaceFirst(".*[/$]", "") + "." + call.name;
  }
}
