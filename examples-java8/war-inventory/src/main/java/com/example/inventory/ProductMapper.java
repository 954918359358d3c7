package com.example.inventory;

import java.util.List;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Param;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.annotations.Update;

/** The application's SQL. */
public interface ProductMapper {
  /** One product, or null. */
  @Select("SELECT * FROM product WHERE id = #{id}")
  Product byId(int id);

  /** The products that are like the filter. */
  @Select(
      "<script>SELECT * FROM product <where>"
          + "<if test='name != null'>name ILIKE '%' || #{name} || '%'</if>"
          + "<if test='status != null'> AND status = #{status}</if>"
          + "</where> ORDER BY id</script>")
  List<Product> like(Product filter);

  /** Returns the number of rows changed. */
  @Update("UPDATE product SET status = 0 WHERE id = #{id} AND status = 1")
  int withdraw(int id);

  /** Adds a line of history. */
  @Insert("INSERT INTO history VALUES (#{id}, #{note})")
  void record(@Param("id") int id, @Param("note") String note);

  /** All history. */
  @Select("SELECT productId || ': ' || note FROM history")
  List<String> history();
}
