<?xml version="1.0"?>
<!-- A small delivery robot: two driven wheels and two skids. x is ahead, and the origin is mid-axle. -->
<robot name="toddler">
  <material name="shell"><color rgba="0.95 0.55 0.1 1"/></material>
  <material name="tyre"><color rgba="0.1 0.1 0.1 1"/></material>

  <link name="chassis">
    <inertial><mass value="12"/><inertia ixx="0.25" iyy="0.45" izz="0.5" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0.08"/><geometry><box size="0.6 0.4 0.26"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0 0 0.5"/><geometry><box size="0.04 0.04 0.6"/></geometry><material name="shell"/></visual>
    <collision><origin xyz="0 0 0.08"/><geometry><box size="0.6 0.4 0.26"/></geometry></collision>
    <collision><origin xyz="0.26 0 -0.099"/><geometry><sphere radius="0.05"/></geometry></collision>
    <collision><origin xyz="-0.26 0 -0.099"/><geometry><sphere radius="0.05"/></geometry></collision>
    <contact><lateral_friction value="0"/></contact>
  </link>

  <link name="left_wheel">
    <inertial><mass value="1"/><inertia ixx="0.006" iyy="0.011" izz="0.006" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin rpy="1.5708 0 0"/><geometry><cylinder radius="0.15" length="0.06"/></geometry><material name="tyre"/></visual>
    <collision><geometry><sphere radius="0.15"/></geometry></collision>
    <contact><lateral_friction value="2"/></contact>
  </link>
  <joint name="left_motor" type="continuous">
    <parent link="chassis"/><child link="left_wheel"/><origin xyz="0 0.25 0"/><axis xyz="0 1 0"/>
  </joint>

  <link name="right_wheel">
    <inertial><mass value="1"/><inertia ixx="0.006" iyy="0.011" izz="0.006" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin rpy="1.5708 0 0"/><geometry><cylinder radius="0.15" length="0.06"/></geometry><material name="tyre"/></visual>
    <collision><geometry><sphere radius="0.15"/></geometry></collision>
    <contact><lateral_friction value="2"/></contact>
  </link>
  <joint name="right_motor" type="continuous">
    <parent link="chassis"/><child link="right_wheel"/><origin xyz="0 -0.25 0"/><axis xyz="0 1 0"/>
  </joint>
</robot>
