package io.github.mcpgraft.internal.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JavaTypeTest {
  static class Box<T> {
    T value;
    T[] array;
    List<? extends T> upper;
    List<? super T> lower;
    Map<String, Box<T>> nested;
  }

  static class Texts extends Box<List<String>> {}

  static class Node<N extends Node<N>> {
    N next;
  }

  static class Growing<T> {
    Growing<List<T>> next;
  }

  private static JavaType field(JavaType owner, Class<?> declarer, String name) throws Exception {
    return owner.member(declarer.getDeclaredField(name).getGenericType());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "value  | List<String>",
        "array  | List<String>[]",
        "upper  | List<List<String>>",
        "lower  | List<List<String>>",
        "nested | Map<String, Box<List<String>>>"
      })
  void aSubclassFillsInItsParentsVariables(String name, String type) throws Exception {
    assertThat(field(JavaType.of(Texts.class), Box.class, name)).hasToString(type);
  }

  @Test
  void anOpenVariableStandsForItsBound() throws Exception {
    assertThat(field(JavaType.of(Box.class), Box.class, "value").raw).isEqualTo(Object.class);
    assertThat(field(JavaType.of(Node.class), Node.class, "next")).hasToString("Node<Node>");
  }

  @Test
  void itemsAreThoseOfAListAnArrayOrAMap() {
    JavaType text = JavaType.of(String.class);
    assertThat(Arrays.asList(text.list(), text.map(), JavaType.of(String[].class)))
        .extracting(JavaType::items)
        .containsOnly(text);
  }

  @Test
  void aClassThatKeepsWrappingItsArgumentHasFewTypes() throws Exception {
    Set<JavaType> seen = new HashSet<>();
    JavaType type = JavaType.of(Growing.class);
    for (int i = 0; i < 200; i++) {
      seen.add(type);
      type = field(type, Growing.class, "next");
    }
    assertThat(seen).hasSizeLessThan(20);
  }
}
