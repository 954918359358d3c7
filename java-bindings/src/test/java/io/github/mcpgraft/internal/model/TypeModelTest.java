package io.github.mcpgraft.internal.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.internal.mapper.Mappers;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** No JSON library is on this class path, so classes are read as JavaBeans. */
class TypeModelTest {
  private final TypeModel types = new TypeModel(new Mappers());

  /** Annotations are matched by simple name, so these do for Jackson's. */
  @Retention(RetentionPolicy.RUNTIME)
  @interface JsonIgnore {
    boolean value() default true;
  }

  @Retention(RetentionPolicy.RUNTIME)
  @interface JsonIgnoreProperties {
    String[] value();

    boolean allowSetters() default false;
  }

  static class Base {
    public long id;
  }

  @JsonIgnoreProperties(value = "pin_code", allowSetters = true)
  static class User extends Base {
    public static int count;
    public String pinCode;
    public transient String cache;
    @JsonIgnore public String tenant;

    @JsonIgnore(false)
    public String city;

    @JsonIgnore private String mHint;
    private boolean isActive;
    private String internal;

    public String getHint() {
      return mHint;
    }

    public boolean isActive() {
      return isActive;
    }

    public void setActive(boolean active) {
      isActive = active;
    }

    public String getLabel() {
      return "user";
    }

    public boolean issue() {
      return true;
    }
  }

  static class Point {
    final int x;
    final int y;

    Point(int x, int y) {
      this.x = x;
      this.y = y;
    }
  }

  private static Stream<String> open(Bean bean) {
    return bean.properties.stream()
        .filter(p -> p.open && !p.hidden && !p.doubtful)
        .map(p -> p.name);
  }

  @ParameterizedTest
  @CsvSource({
    "int, INT",
    "java.lang.Long, LONG",
    "byte[], BYTES",
    "int[], LIST",
    "char[], CONVERTED",
    "java.util.Date, INSTANT",
    "java.sql.Date, CONVERTED",
    "java.time.DayOfWeek, ENUM",
    "java.util.TreeSet, LIST",
    "java.util.Properties, MAP",
    "java.util.Optional, CONVERTED",
    "java.lang.Object, ANY",
    "java.lang.Thread, OPAQUE",
    "java.io.InputStream, OPAQUE",
    "io.github.mcpgraft.internal.model.TypeModelTest$User, BEAN"
  })
  void eachClassHasOneKind(Class<?> type, Kind kind) {
    assertThat(types.kind(type)).isEqualTo(kind);
  }

  @Test
  void aResultHasWhatCanBeReadAndIsNotMarked() {
    assertThat(open(types.bean(User.class))).containsExactly("id", "city", "isActive", "label");
  }

  @Test
  void anArgumentHasWhatCanBeSetAndIsNotMarked() {
    assertThat(open(types.beanIn(User.class, types.root)))
        .containsExactly("id", "pinCode", "city", "isActive");
  }

  @Test
  void aMarkOnAFieldHidesItsGetterOfAnotherName() {
    assertThat(types.bean(User.class).property("hint").hidden).isTrue();
  }

  @Test
  void aClassWithoutSettersIsMadeByItsConstructor() {
    Bean bean = types.beanIn(Point.class, types.root);
    assertThat(bean.property("y").position).isEqualTo(1);
    Point made = (Point) bean.creator.make(new Object[] {null, 4}, new boolean[] {false, true});
    assertThat(new int[] {made.x, made.y}).containsExactly(0, 4);
  }

  @Test
  void aMisspeltPropertyGetsASuggestion() {
    assertThat(types.bean(User.class).lacks("cty"))
        .isEqualTo("User has no property \"cty\". Did you mean \"city\"?");
  }
}
