package io.github.mcpgraft.internal.model;

import io.github.mcpgraft.internal.javadoc.Javadoc;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A method of a host's object, with all that its class and interfaces say of it. */
public final class HostMethod {
  /** The object to call, which may be a proxy. */
  public final Object target;

  /** The real class, or the interface where there is none. */
  public final Class<?> owner;

  /** The nearest declaration. */
  public final Method method;

  /** The parameters' types, with generics resolved. */
  public final List<JavaType> parameterTypes = new ArrayList<>();

  /** The return type, with generics resolved. It does not change once all declarations are in. */
  public JavaType returnType;

  /** Each declaration, nearest first. */
  public final List<Method> declarations = new ArrayList<>();

  private final TypeModel types;
  private final List<Method> nameSources = new ArrayList<>();

  HostMethod(TypeModel types, Object target, Class<?> owner, Method method) {
    this.types = types;
    this.target = target;
    this.owner = owner;
    this.method = method;
    JavaType context = JavaType.of(owner);
    for (Type parameter : method.getGenericParameterTypes()) {
      parameterTypes.add(context.member(parameter));
    }
    returnType = context.member(method.getGenericReturnType());
    addDeclaration(method);
  }

  void addDeclaration(Method declaration) {
    declarations.add(declaration);
    nameSources.add(declaration);
    // Generated stubs, such as Dubbo's, have raw types where their interface has generic ones.
    Type[] own = method.getGenericParameterTypes();
    Type[] inherited = declaration.getGenericParameterTypes();
    for (int i = 0; i < own.length; i++) {
      parameterTypes.set(i, fuller(parameterTypes.get(i), own[i], inherited[i]));
    }
    returnType =
        fuller(returnType, method.getGenericReturnType(), declaration.getGenericReturnType());
  }

  private JavaType fuller(JavaType known, Type own, Type inherited) {
    boolean erased =
        inherited instanceof ParameterizedType
            && ((ParameterizedType) inherited).getRawType() == own;
    return erased ? JavaType.of(owner).member(inherited) : known;
  }

  void addNameSource(Method implementation) {
    nameSources.add(implementation);
  }

  /** The parameters' classes. */
  public List<Class<?>> parameterClasses() {
    List<Class<?>> classes = new ArrayList<>();
    for (JavaType type : parameterTypes) {
      classes.add(type.raw);
    }
    return classes;
  }

  /** The method's annotations. */
  public Annotated annotations() {
    Annotated all = new Annotated();
    for (Method declaration : declarations) {
      all.add(declaration.getDeclaredAnnotations());
    }
    return all;
  }

  /** A parameter's annotations. */
  public Annotated annotations(int parameter) {
    Annotated all = new Annotated();
    for (Method declaration : declarations) {
      all.add(declaration.getParameterAnnotations()[parameter]);
      all.add(declaration.getAnnotatedParameterTypes()[parameter].getAnnotations());
    }
    return all;
  }

  /** What a parameter's annotations, else its method's, else its Javadoc say of it; or null. */
  public String description(int parameter, String name, Annotated own) {
    String declared = Descriptions.of(own);
    if (declared != null) {
      return declared;
    }
    Annotated onMethod = annotations();
    List<Object> listed =
        new ArrayList<>(
            onMethod.values("ApiImplicitParams.value", "Parameters.value", "Operation.parameters"));
    listed.addAll(Arrays.asList(onMethod.toArray()));
    for (Object candidate : listed) {
      Annotated entry =
          candidate instanceof Annotation
              ? new Annotated().add((Annotation) candidate)
              : new Annotated();
      String text = entry.text("ApiImplicitParam.value", "Parameter.description");
      if (text != null
          && name != null
          && name.equals(entry.text("ApiImplicitParam.name", "Parameter.name"))) {
        return text;
      }
    }
    return Javadoc.ofParameter(owner, method, parameter);
  }

  /** Whether it reads this field of its object, itself or through the object's other methods. */
  public boolean readsField(String name) {
    return types.classFiles.fieldsRead(owner, method).contains(name);
  }

  /** A parameter's name as compiled, or null. */
  public String compiledName(int parameter) {
    return types.classFiles.parameterName(nameSources, parameter);
  }

  /**
   * The declaration to invoke on the target, so that a proxy's advice runs.
   *
   * @throws Misuse if the proxy cannot pass the call on
   */
  public Method callable() {
    int modifiers = method.getModifiers();
    boolean subclassed = Proxies.userClass(target.getClass()) != target.getClass();
    if (subclassed && (modifiers & (Modifier.FINAL | Modifier.PRIVATE)) != 0) {
      throw new Misuse(
          "it is final or private, so the proxy cannot pass the call on. Make it overridable.");
    }
    Method callable = null;
    for (Method declaration : declarations) {
      if (Modifier.isStatic(modifiers) || declaration.getDeclaringClass().isInstance(target)) {
        // A platform class may be closed to us where its interface is not.
        if (callable == null || Reflect.isPlatform(callable.getDeclaringClass())) {
          callable = declaration;
        }
      }
    }
    if (callable == null) {
      throw new Misuse(
          "no interface of its JDK proxy declares it. Add it to one, or proxy the class.");
    }
    return Reflect.open(callable);
  }

  /** As {@code find(String, int)}. */
  public String signature() {
    List<String> names = new ArrayList<>();
    for (Class<?> type : parameterClasses()) {
      names.add(type.getSimpleName());
    }
    return method.getName() + "(" + String.join(", ", names) + ")";
  }

  @Override
  public String toString() {
    return owner.getSimpleName() + "." + method.getName();
  }
}
