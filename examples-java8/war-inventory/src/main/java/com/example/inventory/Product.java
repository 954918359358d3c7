package com.example.inventory;

import java.math.BigDecimal;

/** A product, and also the filter of a search. Status 1 is on sale, and 0 withdrawn. */
public class Product {
  private Integer id;
  private String name;
  private BigDecimal price;
  private Integer status;
  private String supplierToken;

  public Integer getId() {
    return id;
  }

  public void setId(Integer id) {
    this.id = id;
  }

  public String getName() {
    return name;
  }

  public void setName(String name) {
    this.name = name;
  }

  public BigDecimal getPrice() {
    return price;
  }

  public void setPrice(BigDecimal price) {
    this.price = price;
  }

  public Integer getStatus() {
    return status;
  }

  public void setStatus(Integer status) {
    this.status = status;
  }

  public String getSupplierToken() {
    return supplierToken;
  }

  public void setSupplierToken(String supplierToken) {
    this.supplierToken = supplierToken;
  }
}
