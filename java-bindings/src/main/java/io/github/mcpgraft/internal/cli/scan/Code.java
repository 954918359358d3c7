package io.github.mcpgraft.internal.cli.scan;

import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LocalVariableNode;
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

  /** The method of this name and descriptor that a class declares, or null. */
  static MethodNode declared(ClassNode type, String name, String descriptor) {
    return type == null
        ? null
        : type.methods.stream()
            .filter(method -> method.name.equals(name) && method.desc.equals(descriptor))
            .findFirst()
            .orElse(null);
  }

  /** The name of an instance method's parameter, or null if the compiler kept none. */
  static String parameterName(MethodNode method, int index) {
    if (method.parameters != null && index < method.parameters.size()) {
      return method.parameters.get(index).name;
    }
    int slot = 1;
    Type[] types = Type.getArgumentTypes(method.desc);
    for (int i = 0; i < index; i++) {
      slot += types[i].getSize();
    }
    if (method.localVariables != null) {
      for (LocalVariableNode variable : method.localVariables) {
        if (variable.index == slot) {
          return variable.name;
        }
      }
    }
    return null;
  }
}
