package io.github.mcpgraft.internal.cli.scan;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Reads the constants in bytecode, such as the code that means success. */
final class Constants implements Opcodes {
  private final Application application;

  Constants(Application application) {
    this.application = application;
  }

  /** The texts that a method loads. */
  static List<String> textsIn(MethodNode method) {
    List<String> texts = new ArrayList<>();
    for (AbstractInsnNode instruction : method.instructions) {
      if (instruction instanceof LdcInsnNode && ((LdcInsnNode) instruction).cst instanceof String) {
        texts.add((String) ((LdcInsnNode) instruction).cst);
      }
    }
    return texts;
  }

  /** What an instruction loads, as text; null if that is no constant. An enum's is its code. */
  String of(AbstractInsnNode instruction) {
    if (instruction == null || instruction.getOpcode() != GETSTATIC) {
      return literal(instruction);
    }
    FieldInsnNode field = (FieldInsnNode) instruction;
    if (!application.isOwn(field.owner)) {
      return field.owner.equals("java/lang/Boolean") ? field.name.toLowerCase(Locale.ROOT) : null;
    }
    MethodNode initializer =
        Code.among(application.code(application.load(field.owner)), "<clinit>", "()V");
    List<String> loaded = new ArrayList<>();
    for (AbstractInsnNode step :
        initializer == null ? new AbstractInsnNode[0] : initializer.instructions.toArray()) {
      if (step.getOpcode() != PUTSTATIC) {
        loaded.add(literal(step));
      } else if (((FieldInsnNode) step).name.equals(field.name)) {
        loaded.removeIf(Objects::isNull);
        // An enum's constant is made from its name, its ordinal, and then its own arguments.
        boolean hasCode = loaded.size() > 2 && loaded.get(0).equals(field.name);
        List<String> own = loaded.subList(hasCode ? 2 : 0, loaded.size());
        return own.stream()
            .filter(it -> hasCode && it.matches("-?\\d+"))
            .findFirst()
            .orElse(own.isEmpty() ? null : own.get(0));
      } else {
        loaded.clear();
      }
    }
    return null;
  }

  /** The constant that a call or a store is given, past boxing and an enum's getter; or null. */
  String before(AbstractInsnNode use) {
    AbstractInsnNode step = Code.previous(use);
    while (step instanceof MethodInsnNode || (step != null && step.getOpcode() == I2L)) {
      step = Code.previous(step);
    }
    return of(step);
  }

  private static String literal(AbstractInsnNode instruction) {
    int opcode = instruction == null ? NOP : instruction.getOpcode();
    if (opcode >= ICONST_M1 && opcode <= LCONST_1) {
      return String.valueOf(opcode - (opcode >= LCONST_0 ? LCONST_0 : ICONST_0));
    } else if (opcode == BIPUSH || opcode == SIPUSH) {
      return String.valueOf(((IntInsnNode) instruction).operand);
    }
    Object loaded = opcode == LDC ? ((LdcInsnNode) instruction).cst : null;
    return loaded instanceof String || loaded instanceof Number ? loaded.toString() : null;
  }
}
