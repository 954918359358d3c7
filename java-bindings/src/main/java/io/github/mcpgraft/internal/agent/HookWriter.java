package io.github.mcpgraft.internal.agent;

import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.regex.Pattern;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Writes the hooks into the containers' classes as they load. It adds instructions to methods that
 * exist, and no field, method or interface, so other agents see the classes that they expect.
 */
final class HookWriter implements ClassFileTransformer, Opcodes {
  private static final String BOOT_LOADER =
      "org/springframework/boot/loader/(LaunchedURLClassLoader|launch/LaunchedClassLoader)";
  private static final String LOADER = "java/lang/ClassLoader";
  private static final String STRING = "java/lang/String";
  private static final String OBJECT = "java/lang/Object";

  // Made at once, since a class that is loaded from inside a transformer may be the one at hand.
  private final Hook[] hooks = Hook.values();
  private final Pattern owners;

  HookWriter() {
    StringBuilder all = new StringBuilder(BOOT_LOADER);
    for (Hook hook : hooks) {
      all.append('|').append(hook.owner);
    }
    owners = Pattern.compile(all.toString());
  }

  @Override
  public byte[] transform(
      ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
    if (loader == null || name == null || !owners.matcher(name).matches()) {
      return null;
    }
    try {
      return Rewriting.of(bytes, name, hooks);
    } catch (Throwable failure) {
      Agent.report(failure);
      return null;
    }
  }

  /** A class of its own, so that a JVM without a container loads nothing of ASM. */
  private static final class Rewriting extends ClassVisitor {
    private final String owner;
    private final Hook[] hooks;

    private Rewriting(ClassWriter writer, String owner, Hook[] hooks) {
      super(ASM9, writer);
      this.owner = owner;
      this.hooks = hooks;
    }

    static byte[] of(byte[] bytes, String owner, Hook[] hooks) {
      ClassReader reader = new ClassReader(bytes);
      ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
      reader.accept(new Rewriting(writer, owner, hooks), 0);
      return writer.toByteArray();
    }

    @Override
    public MethodVisitor visitMethod(
        int access, String name, String descriptor, String signature, String[] exceptions) {
      MethodVisitor code = super.visitMethod(access, name, descriptor, signature, exceptions);
      for (Hook hook : hooks) {
        if (hook.method.equals(name) && owner.matches(hook.owner) && (access & ACC_STATIC) == 0) {
          code = new HookCall(code, hook);
        }
      }
      boolean loads = name.equals("loadClass") && descriptor.startsWith("(Ljava/lang/String;Z)");
      return loads && owner.matches(BOOT_LOADER) ? new OwnCopyFirst(code, owner) : code;
    }
  }

  /** Calls the agent by way of the system class loader, which a container's own may not see. */
  private static final class HookCall extends MethodVisitor {
    private final Hook hook;

    HookCall(MethodVisitor code, Hook hook) {
      super(ASM9, code);
      this.hook = hook;
    }

    @Override
    public void visitCode() {
      super.visitCode();
      if (hook.place != Hook.Place.EXIT) {
        call();
      }
    }

    @Override
    public void visitInsn(int opcode) {
      if (hook.place == Hook.Place.EXIT && opcode >= IRETURN && opcode <= RETURN) {
        call();
      }
      super.visitInsn(opcode);
    }

    private void call() {
      mv.visitMethodInsn(INVOKESTATIC, LOADER, "getSystemClassLoader", "()L" + LOADER + ";", false);
      mv.visitLdcInsn(Agent.class.getName());
      invoke(mv, LOADER, "loadClass", "(Ljava/lang/String;)Ljava/lang/Class;");
      mv.visitLdcInsn("hooks");
      invoke(mv, "java/lang/Class", "getField", "(Ljava/lang/String;)Ljava/lang/reflect/Field;");
      mv.visitInsn(ACONST_NULL);
      invoke(mv, "java/lang/reflect/Field", "get", "(Ljava/lang/Object;)Ljava/lang/Object;");
      mv.visitTypeInsn(CHECKCAST, "java/util/function/BiConsumer");
      mv.visitLdcInsn(hook.name());
      mv.visitVarInsn(ALOAD, hook.place == Hook.Place.ENTRY_WITH_ARGUMENT ? 1 : 0);
      mv.visitMethodInsn(
          INVOKEINTERFACE,
          "java/util/function/BiConsumer",
          "accept",
          "(Ljava/lang/Object;Ljava/lang/Object;)V",
          true);
    }
  }

  /**
   * The flag puts this jar on the class path, where Boot's loader looks first. An application that
   * has packed the jar would get those classes, which cannot see Spring, and fail to start. So:
   *
   * <pre>{@code
   * if (name.startsWith(OURS) && findResource(fileOf(name)) != null) {
   *   synchronized (getClassLoadingLock(name)) {
   *     if (findLoadedClass(name) == null) findClass(name);
   *   }
   * }
   * }</pre>
   */
  private static final class OwnCopyFirst extends MethodVisitor {
    private final String owner;

    OwnCopyFirst(MethodVisitor code, String owner) {
      super(ASM9, code);
      this.owner = owner;
    }

    @Override
    public void visitCode() {
      super.visitCode();
      Label locked = new Label();
      Label loaded = new Label();
      Label failed = new Label();
      Label rest = new Label();
      mv.visitTryCatchBlock(locked, loaded, failed, null);
      mv.visitVarInsn(ALOAD, 1);
      mv.visitLdcInsn(ServerLoader.OURS);
      invoke(mv, STRING, "startsWith", "(Ljava/lang/String;)Z");
      mv.visitJumpInsn(IFEQ, rest);
      mv.visitVarInsn(ALOAD, 0);
      mv.visitVarInsn(ALOAD, 1);
      mv.visitIntInsn(BIPUSH, '.');
      mv.visitIntInsn(BIPUSH, '/');
      invoke(mv, STRING, "replace", "(CC)Ljava/lang/String;");
      mv.visitLdcInsn(".class");
      invoke(mv, STRING, "concat", "(Ljava/lang/String;)Ljava/lang/String;");
      invoke(mv, owner, "findResource", "(Ljava/lang/String;)Ljava/net/URL;");
      mv.visitJumpInsn(IFNULL, rest);
      askLoader("getClassLoadingLock", OBJECT);
      mv.visitInsn(DUP);
      mv.visitVarInsn(ASTORE, 3);
      mv.visitInsn(MONITORENTER);
      mv.visitLabel(locked);
      askLoader("findLoadedClass", "java/lang/Class");
      mv.visitJumpInsn(IFNONNULL, loaded);
      askLoader("findClass", "java/lang/Class");
      mv.visitInsn(POP);
      unlock(loaded);
      mv.visitJumpInsn(GOTO, rest);
      unlock(failed, "java/lang/Throwable");
      mv.visitInsn(ATHROW);
      mv.visitLabel(rest);
      // The method's own frames are written as changes to this one, its first.
      mv.visitFrame(F_FULL, 3, new Object[] {owner, STRING, INTEGER}, 0, null);
      mv.visitInsn(NOP);
    }

    private void askLoader(String method, String result) {
      mv.visitVarInsn(ALOAD, 0);
      mv.visitVarInsn(ALOAD, 1);
      invoke(mv, owner, method, "(Ljava/lang/String;)L" + result + ";");
    }

    private void unlock(Label label, Object... stack) {
      mv.visitLabel(label);
      mv.visitFrame(F_FULL, 4, new Object[] {owner, STRING, INTEGER, OBJECT}, stack.length, stack);
      mv.visitVarInsn(ALOAD, 3);
      mv.visitInsn(MONITOREXIT);
    }
  }

  private static void invoke(MethodVisitor code, String owner, String method, String descriptor) {
    code.visitMethodInsn(INVOKEVIRTUAL, owner, method, descriptor, false);
  }
}
