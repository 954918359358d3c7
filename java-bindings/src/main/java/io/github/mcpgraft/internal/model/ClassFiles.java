package io.github.mcpgraft.internal.model;

import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Answers questions from the host's class files, reading each once. */
final class ClassFiles {
  private final Map<Class<?>, ClassFile> files = new ConcurrentHashMap<>();

  private ClassFile of(Class<?> type) {
    ClassFile file = files.get(type);
    if (file == null) {
      file = new ClassFile(type);
      files.put(type, file);
    }
    return file;
  }

  /** A parameter's name from {@code -parameters}, else from a debug table; null if unknown. */
  String parameterName(List<? extends Executable> declarations, int index) {
    for (Executable declaration : declarations) {
      Parameter parameter = declaration.getParameters()[index];
      if (parameter.isNamePresent() && isReal(parameter.getName())) {
        return parameter.getName();
      }
    }
    for (Executable declaration : declarations) {
      String name = of(declaration.getDeclaringClass()).parameterName(declaration, index);
      if (name != null && isReal(name)) {
        return name;
      }
    }
    return null;
  }

  /** Whether a method assigns to one of its parameters. */
  boolean assignsParameter(Executable member, int index) {
    return of(member.getDeclaringClass()).assignsParameter(member, index);
  }

  /** Whether Kotlin's compiler has marked a parameter as never null. */
  boolean refusesNull(Executable member, int index) {
    ClassFile.Body body = of(member.getDeclaringClass()).body(ClassFile.key(member));
    return body != null && body.neverNull.get(index);
  }

  private static boolean isReal(String name) {
    return !name.startsWith("arg") || !name.matches("arg\\d+");
  }

  /** The fields of its own object that a getter reads, itself or through its other methods. */
  Set<String> fieldsRead(Class<?> type, Method getter) {
    Set<String> fields = new LinkedHashSet<>();
    List<String> methods = new ArrayList<>(Collections.singleton(ClassFile.key(getter)));
    for (int i = 0; i < methods.size(); i++) {
      for (Class<?> owner : Reflect.supertypes(type)) {
        ClassFile.Body body = Reflect.isPlatform(owner) ? null : of(owner).body(methods.get(i));
        if (body != null) {
          fields.addAll(body.fieldsRead);
          for (String called : body.ownMethodsCalled) {
            if (!methods.contains(called)) {
              methods.add(called);
            }
          }
        }
      }
    }
    return fields;
  }
}
