package io.github.mcpgraft.internal.model;

import io.github.mcpgraft.internal.Buffer;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** What reflection does not tell of a class: its parameters' names, and what its methods read. */
final class ClassFile extends ClassVisitor {
  private static final int MAJOR_VERSION_OFFSET = 6;

  private final Map<String, Body> bodies = new HashMap<>();
  private final Set<String> ownTypes = new LinkedHashSet<>();

  /** Reads the class's file; a generated class has none, and then nothing is known. */
  ClassFile(Class<?> type) {
    super(Opcodes.ASM9);
    for (Class<?> supertype : Reflect.supertypes(type)) {
      ownTypes.add(Type.getInternalName(supertype));
    }
    try (InputStream in = type.getResourceAsStream("/" + Type.getInternalName(type) + ".class")) {
      if (in != null) {
        byte[] bytes = readAll(in);
        // ASM refuses versions newer than itself, though the parts read here do not change.
        bytes[MAJOR_VERSION_OFFSET] = 0;
        bytes[MAJOR_VERSION_OFFSET + 1] = Opcodes.V1_8;
        new ClassReader(bytes).accept(this, ClassReader.SKIP_FRAMES);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static byte[] readAll(InputStream in) throws IOException {
    Buffer all = new Buffer(8192);
    int count;
    while ((count = in.read(all.reserve(4096), all.size, 4096)) >= 0) {
      all.size += count;
    }
    return all.bytes;
  }

  static String key(Executable member) {
    return member instanceof Method
        ? member.getName() + Type.getMethodDescriptor((Method) member)
        : "<init>" + Type.getConstructorDescriptor((Constructor<?>) member);
  }

  /** The code of the method with this key, or null. */
  Body body(String key) {
    return bodies.get(key);
  }

  /** A parameter's name in the debug table, or null. */
  String parameterName(Executable member, int index) {
    Body body = bodies.get(key(member));
    return body == null ? null : body.variables.get(slot(member, index));
  }

  /** Whether a method assigns to one of its parameters. */
  boolean assignsParameter(Executable member, int index) {
    Body body = bodies.get(key(member));
    return body != null && body.assigned.get(slot(member, index));
  }

  private static int slot(Executable member, int index) {
    int slot = Modifier.isStatic(member.getModifiers()) ? 0 : 1;
    Class<?>[] types = member.getParameterTypes();
    for (int i = 0; i < index; i++) {
      slot += Type.getType(types[i]).getSize();
    }
    return slot;
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] exceptions) {
    Body body = new Body();
    bodies.put(name + descriptor, body);
    return body;
  }

  /** One method's code. */
  final class Body extends MethodVisitor {
    final Set<String> fieldsRead = new LinkedHashSet<>();
    final Set<String> ownMethodsCalled = new LinkedHashSet<>();
    private final Map<Integer, String> variables = new HashMap<>();
    final BitSet neverNull = new BitSet(0);
    private final BitSet assigned = new BitSet(0);

    Body() {
      super(Opcodes.ASM9);
    }

    @Override
    public void visitLocalVariable(
        String name, String descriptor, String signature, Label start, Label end, int slot) {
      variables.putIfAbsent(slot, name);
    }

    @Override
    public AnnotationVisitor visitParameterAnnotation(
        int parameter, String descriptor, boolean visible) {
      if (descriptor.equals("Lorg/jetbrains/annotations/NotNull;")) {
        neverNull.set(parameter);
      }
      return null;
    }

    @Override
    public void visitVarInsn(int opcode, int slot) {
      if (opcode >= Opcodes.ISTORE && opcode <= Opcodes.ASTORE) {
        assigned.set(slot);
      }
    }

    @Override
    public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
      if (opcode == Opcodes.GETFIELD && ownTypes.contains(owner)) {
        fieldsRead.add(name);
      }
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String name, String descriptor, boolean isInterface) {
      if (ownTypes.contains(owner)) {
        ownMethodsCalled.add(name + descriptor);
      }
    }

    /** A lambda's body is a method of its own. */
    @Override
    public void visitInvokeDynamicInsn(
        String name, String descriptor, Handle maker, Object... arguments) {
      for (Object argument : arguments) {
        if (argument instanceof Handle && ownTypes.contains(((Handle) argument).getOwner())) {
          ownMethodsCalled.add(((Handle) argument).getName() + ((Handle) argument).getDesc());
        }
      }
    }
  }
}
