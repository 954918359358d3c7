package io.github.mcpgraft.internal.cli.scan;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.signature.SignatureReader;
import org.objectweb.asm.signature.SignatureVisitor;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodNode;

/** Reads the generic types that a class declares, as one use of that class fills them in. */
final class Signature {
  final List<TypeName> supertypes = new ArrayList<>();

  private final Map<String, TypeName> variables = new HashMap<>();

  Signature(ClassNode type, TypeName use) {
    if (type.signature == null) {
      if (type.superName != null) {
        supertypes.add(new TypeName(type.superName));
      }
      type.interfaces.forEach(name -> supertypes.add(new TypeName(name)));
      return;
    }
    new SignatureReader(type.signature)
        .accept(
            new Collector(supertypes) {
              @Override
              public void visitFormalTypeParameter(String name) {
                int index = variables.size();
                boolean raw = index >= use.arguments.size();
                variables.put(name, raw ? new TypeName(TypeName.OBJECT) : use.arguments.get(index));
              }
            });
  }

  TypeName typeOf(FieldNode field) {
    List<TypeName> type = new ArrayList<>();
    new SignatureReader(field.signature == null ? field.desc : field.signature)
        .acceptType(new Builder(type));
    return type.get(0);
  }

  /** The parameters' types, and last the result's. */
  List<TypeName> typesOf(MethodNode method) {
    List<TypeName> types = new ArrayList<>();
    new SignatureReader(method.signature == null ? method.desc : method.signature)
        .accept(new Collector(types));
    return types;
  }

  /** Keeps supertypes, parameters and results; bounds and exceptions fall through unheard. */
  private class Collector extends SignatureVisitor {
    private final List<TypeName> types;

    Collector(List<TypeName> types) {
      super(Opcodes.ASM9);
      this.types = types;
    }

    @Override
    public SignatureVisitor visitSuperclass() {
      return new Builder(types);
    }

    @Override
    public SignatureVisitor visitInterface() {
      return new Builder(types);
    }

    @Override
    public SignatureVisitor visitParameterType() {
      return new Builder(types);
    }

    @Override
    public SignatureVisitor visitReturnType() {
      return new Builder(types);
    }
  }

  /** Adds one type to a list. */
  private final class Builder extends SignatureVisitor {
    private final TypeName type = new TypeName(TypeName.OBJECT);

    Builder(List<TypeName> into) {
      super(Opcodes.ASM9);
      into.add(type);
    }

    @Override
    public void visitBaseType(char descriptor) {
      type.name = Type.getType(String.valueOf(descriptor)).getClassName();
    }

    @Override
    public void visitClassType(String name) {
      type.name = name;
    }

    @Override
    public void visitInnerClassType(String name) {
      type.name += "$" + name;
      type.arguments.clear();
    }

    @Override
    public void visitTypeVariable(String name) {
      if (variables.containsKey(name)) {
        type.name = variables.get(name).name;
        type.arguments.addAll(variables.get(name).arguments);
      }
    }

    @Override
    public SignatureVisitor visitArrayType() {
      type.name = TypeName.ARRAY;
      return new Builder(type.arguments);
    }

    @Override
    public void visitTypeArgument() {
      type.arguments.add(new TypeName(TypeName.OBJECT));
    }

    @Override
    public SignatureVisitor visitTypeArgument(char wildcard) {
      return new Builder(type.arguments);
    }
  }
}
