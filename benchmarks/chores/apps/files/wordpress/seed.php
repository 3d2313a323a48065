<?php
// Sets the site up, without the editor's welcome guide, whose pictures are on another site.
define('WP_INSTALLING', true);
$_SERVER['HTTP_HOST'] = '127.0.0.1';
require "$argv[1]/wp-load.php";
require "$argv[1]/wp-admin/includes/upgrade.php";
$made = wp_install('Bakery', $argv[2], 'maria@office.test', false, '', $argv[3]);
update_user_meta($made['user_id'], 'wp_persisted_preferences', [
    'core/edit-post' => ['welcomeGuide' => false],
    '_modified' => gmdate('c'),
]);
