package io.github.mcpgraft.internal.cli.scan;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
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

  /** The next real instruction, past labels and line numbers; or null. */
  static AbstractInsnNode next(AbstractInsnNode instruction) {
    AbstractInsnNode next = instruction.getNext();
    return next == null || next.getOpcode() >= 0 ? next : next(next);
  }

  static AbstractInsnNode previous(AbstractInsnNode instruction) {
    AbstractInsnNode previous = instruction.getPrevious();
    return previous == null || previous.getOpcode() >= 0 ? previous : previous(previous);
  }

  /** The local variable that holds a parameter. */
  static int slotOf(MethodNode method, int parameter) {
    Type[] before = Arrays.copyOf(Type.getArgumentTypes(method.desc), parameter);
    return (Modifier.isStatic(method.access) ? 0 : 1)
        + Stream.of(before).mapToInt(Type::getSize).sum();
  }

  /** The property that an instruction reads from one of these classes, or null. */
  static String propertyRead(AbstractInsnNode instruction, Set<String> descriptors) {
    if (instruction.getOpcode() == Opcodes.GETFIELD) {
      FieldInsnNode field = (FieldInsnNode) instruction;
      return descriptors.contains("L" + field.owner + ";") ? field.name : null;
    }
    MethodInsnNode call =
        instruction instanceof MethodInsnNode ? (MethodInsnNode) instruction : null;
    if (call == null
        || !call.desc.matches("\\(\\)[^V].*")
        || !descriptors.contains("L" + call.owner + ";")) {
      return null;
    }
    String name = call.name.replaceFirst("^(get|is)(?=[A-Z])", "");
    return Character.toLowerCase(name.charAt(0)) + name.substring(1);
  }

  /** As {@code OrderMapper.update}. */
  static String nameOf(MethodInsnNode call) {
    return call.owner.replaceFirst(".*[/$]", "") + "." + call.name;
  }
}
